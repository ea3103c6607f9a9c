import { cpSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { runExperiment } from 'medvec';
import { message, total } from 'medvec/plugin';
import { expect, test } from 'vitest';
import {
  claimsSource,
  contentsOf,
  medvec,
  plantedClaims,
  plantedExperiment,
  project,
} from './experiments.fixtures.js';

const textOf = (page) => page.replace(/<(script|style|svg)[^]*?<\/\1>/g, '').replace(/<[^>]*>/g, '\t');
const modeOf = (path) => statSync(path).mode & 0o777;

test("files that a pattern matches are stored under the config's spelling, with one hash", async () => {
  const files = Array.from({ length: 12 }, (_, patient) => [
    `in/mrn-555000${patient}.csv`,
    `patient,date,code\n${patient},2011-01-01,a\n${patient},2011-01-01,b\n${patient},,b\n`,
  ]);
  const tables = [{ ...claimsSource.tables[0], path: 'in/*.csv' }];
  const notes = { use: 'text', path: 'in/mrn-*', text: 'code', patient: 'patient', minDocuments: 2 };
  const { at, folder, write } = project({
    ...Object.fromEntries(files),
    'experiment.yaml': { sources: { visits: { use: 'claims', tables }, notes } },
  });
  const run = () => runExperiment(at('experiment.yaml'), { out: at('run') });

  const { inputs, data } = await run();
  expect(inputs.map(({ path }) => path)).toEqual(['in/*.csv', 'in/mrn-*']);
  expect(data.visits.tables).toEqual([{ path: 'in/*.csv', rows: 36, leftOut: { 'no date': 12 } }]);
  for (const [name, text] of Object.entries(contentsOf(at('run'))))
    expect(text, name).not.toContain('555000');
  expect(contentsOf(at('run'))['report.html']).not.toContain(folder);

  write({ [files[7][0]]: `${files[7][1]}7,2012-01-01,a\n` });
  expect((await run()).inputs[0].sha256).not.toBe(inputs[0].sha256);
});

test("a plugin's warnings and tables name no file that the config does not spell, nor the report a folder", async () => {
  const { at, read, folder } = project({ 'in/mrn-5550001.txt': 'a', 'in/mrn-5550002.txt': 'b' });
  const paths = [at('in/mrn-5550001.txt'), at('in/mrn-5550002.txt')];
  const source = {
    kind: 'source',
    name: 'chatty',
    options: { type: 'object', properties: { path: { type: 'string', format: 'path' } } },
    create: (_, container) => ({
      graph: () => {},
      summary: () => ({ patients: 2, bags: 2, concepts: 20, mentions: 40 }),
      report() {
        const log = container.resolve(Symbol.for('medvec.log'));
        log.warn(message`${paths[0]} and mrn-5550002.txt lack ${total(3, 'date')} of the code 8.`);
        log.warn('Plain text may hold a count (7).');
        return { tables: paths.map((path) => ({ path, rows: 20, leftOut: {} })), systems: [] };
      },
    }),
  };
  const config = { sources: { own: { use: 'chatty', path: at('in') } } };
  const { data } = await runExperiment(config, { plugins: [source], out: at('run') });
  expect(data.own.tables).toEqual([{ path: at('in'), rows: 40, leftOut: {} }]);
  expect(Object.values(contentsOf(at('run'))).join()).not.toContain('555000');
  expect(read('run/report.html')).toContain('…/in and …/in lack fewer than 11 dates of the code 8.');
  expect(read('run/report.html')).not.toContain('(7)');
  expect(read('run/results.json')).toContain('Plain text may hold a count (7).');
  expect(read('run/report.html')).not.toContain(folder);
});

test('the report has no total from 1 to 10, and the results have them all', async () => {
  const claims = `${plantedClaims()['claims.csv']}${'person-1,,c01\n'.repeat(3)},2011-01-01,c01\nperson-2,2011-03-17,rare\n`;
  const { at, read } = project({
    ...plantedClaims(),
    'claims.csv': claims,
    'experiment.yaml': plantedExperiment,
  });
  const { data } = await runExperiment(at('experiment.yaml'), { out: at('run') });
  expect(data.visits.tables[0].leftOut).toEqual({ 'no date': 3, 'no patient': 1 });

  const page = read('run/report.html');
  const [warnings, tables] = ['warnings', 'data'].map((id) =>
    textOf(page.split(`<section id="${id}">`)[1].split('</section>')[0]),
  );
  expect(warnings).toContain('fewer than 11 of 2,410 rows left out: no date');
  expect(tables).toContain('no patient: fewer than 11');
  expect(warnings + tables).not.toMatch(/(?<![\d.,])([1-9]|10)(?![\d.,])|largest/);
});

test("the report of the first release's results names no file and no rare system", async () => {
  const { at, read, write, folder } = project();
  cpSync(join(import.meta.dirname, '../fixtures/0.1.0/run'), folder, { recursive: true });
  const results = JSON.parse(read('results.json'));
  results.inputs.push({ path: 'in/mrn-5550001.csv', sha256: '0' });
  results.data.claims.systems.push({ system: 'MRN4471902', codes: 1, leftOut: {} });
  results.data.claims.rare.push({ system: 'MRN4471902', concepts: 1, mentions: 1, shareOfMentions: 1 });
  results.warnings.push({ stage: 'sources.claims', message: 'mrn-5550001.csv has only MRN4471902.' });
  write({ 'results.json': JSON.stringify(results) });
  expect(await medvec(['report', at()])).toMatchObject({ status: 0 });
  expect(read('report.html')).toContain('the input files has only other.');
  expect(read('report.html')).not.toMatch(/5550001|4471902/);
});

test("only its owner can open a run folder, or what a run puts among the user's own files", async () => {
  const { at } = project({ ...plantedClaims(), 'experiment.yaml': plantedExperiment, 'mixed/notes.txt': '' });
  mkdirSync(at('empty'), { mode: 0o755 });
  const before = modeOf(at('mixed'));
  for (const out of ['new/run', 'empty', 'mixed']) {
    await runExperiment(at('experiment.yaml'), { out: at(out) });
    expect(modeOf(at(out))).toBe(out === 'mixed' ? before : 0o700);
    const shared = readdirSync(at(out), { recursive: true }).filter((name) => modeOf(at(out, name)) & 0o077);
    expect(shared.filter((name) => name !== 'notes.txt')).toEqual([]);
  }
});

test("the experiment's labels cannot be taken from a table of records, where no gate would count them", async () => {
  const { at } = project({
    'claims.csv': 'patient,date,code,remark\n1,2011-01-01,a,private\n1,2011-01-01,b,private\n',
    'experiment.yaml': {
      labels: [{ path: '*.csv', code: 'code', label: 'remark', system: 'Test' }],
      sources: { visits: { ...claimsSource, minPatients: 1 } },
      embeddings: { default: { source: 'visits' } },
    },
  });
  await expect(runExperiment(at('experiment.yaml'))).rejects.toThrow("Move it to that source's `labels`");
});
