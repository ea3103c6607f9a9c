import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  contentsOf,
  medvec,
  plantedClaims,
  plantedExperiment,
  project,
  startMedvec,
} from './experiments.fixtures.js';

const noStack = /^(?![^]*\n\s+at )/;

test('run prints scores on standard output and plain progress on standard error, and report draws it again', async () => {
  const { folder: cwd, at, read } = project({ ...plantedClaims(), 'experiment.yaml': plantedExperiment });
  const { status, stdout, stderr } = await medvec(
    ['run', 'experiment.yaml', '--out', 'run', '--threads', '1'],
    { cwd },
  );
  expect(status).toBe(0);
  expect(stdout).toMatch(/groups +ndcg +svd +1\.000 +1\.000 to 1\.000 +100/);
  expect(stderr).toContain('embeddings.svd: done in');
  expect(stderr).not.toContain('\r');

  const report = read('run/report.html');
  for (const name of ['run/report.html', 'claims.csv', 'groups.csv']) rmSync(at(name));
  expect(await medvec(['report', 'run'], { cwd })).toMatchObject({ status: 0 });
  expect(read('run/report.html')).toBe(report);
});

test('check --json gives the totals and what was left out', async () => {
  const files = plantedClaims();
  const { folder: cwd } = project({
    ...files,
    'claims.csv': `${files['claims.csv']}late,,c00\n`,
    'experiment.yaml': plantedExperiment,
  });
  const { sources, data } = JSON.parse(
    (await medvec(['check', 'experiment.yaml', '--json'], { cwd })).stdout,
  );
  expect(sources).toEqual({ visits: { patients: 600, bags: 600, concepts: 100, mentions: 2400 } });
  expect(data.visits.tables).toMatchObject([{ rows: 2401, leftOut: { 'no date': 1 } }]);
});

test('a bad config gets every fault with its line and column, and status 2', async () => {
  const { folder: cwd } = project({
    'experiment.yaml': [
      'sources:',
      '  visits: { use: graph, path: nowhere.tsv }',
      'embeddings:',
      '  a: { source: visit, trainer: { use: skipgam } }',
    ].join('\n'),
  });
  const { status, stderr } = await medvec(['run', 'experiment.yaml'], { cwd });
  expect(status).toBe(2);
  expect(stderr.match(/^experiment\.yaml:\d+:\d+/gm)).toEqual([
    'experiment.yaml:2:31',
    'experiment.yaml:4:16',
    'experiment.yaml:4:39',
  ]);
  expect(stderr).toContain('Did you mean "skipgram"?');
  expect(stderr).toMatch(noStack);
  expect(readdirSync(cwd)).toEqual(['experiment.yaml']);
});

test('a bad data file gets its cause, and status 2', async () => {
  const { folder: cwd } = project({
    ...plantedClaims(),
    'claims.csv': 'person,date,code\n1,2011-01-01,a\n',
    'experiment.yaml': plantedExperiment,
  });
  const { status, stderr } = await medvec(['run', 'experiment.yaml'], { cwd });
  expect(status).toBe(2);
  expect(stderr).toMatch(/claims\.csv[^]*patient[^]*person/);
  expect(stderr).toMatch(noStack);
});

describe('a run that is stopped', () => {
  /** Waits for ever while the file `hold` exists, and heeds no signal. */
  const waiting = `import { existsSync } from 'node:fs';
    export default { kind: 'evaluator', name: 'waiting', create: (_, container) => ({
      async evaluate() {
        container.resolve(Symbol.for('medvec.log')).info('waiting');
        while (existsSync('hold')) await new Promise((resolve) => setTimeout(resolve, 50));
        return [];
      } }) };`;

  async function held() {
    const config = {
      ...plantedExperiment,
      plugins: ['./waiting.mjs'],
      evaluators: { slow: { use: 'waiting' } },
    };
    const files = project({
      ...plantedClaims(),
      'experiment.yaml': config,
      'waiting.mjs': waiting,
      hold: '',
      'tmp/.keep': '',
    });
    const start = () =>
      startMedvec(['run', 'experiment.yaml', '--out', 'run'], {
        cwd: files.folder,
        env: { TMPDIR: files.at('tmp') },
      });
    const scratch = () =>
      readdirSync(files.at('tmp'))
        .filter((name) => name !== '.keep')
        .map((name) => join(files.at('tmp'), name));
    const running = start();
    await running.said('slow: waiting');
    return { ...files, ...running, start, scratch };
  }

  test('by Ctrl-C removes its private scratch files, and leaves no results', async () => {
    const { child, ended, scratch, at } = await held();
    expect(scratch().map((path) => statSync(path).mode & 0o777)).toEqual([0o700]);
    expect(Object.keys(contentsOf(scratch()[0]))).not.toEqual([]);
    child.kill('SIGINT');
    expect(await ended).toMatchObject({ status: 1, stderr: expect.stringContaining('Interrupted.') });
    expect(scratch()).toEqual([]);
    expect(existsSync(at('run/results.json'))).toBe(false);
  });

  test('by kill -9 is picked up where it stopped, by a run that clears its scratch files', async () => {
    const { child, ended, scratch, at, start } = await held();
    expect(await start().ended).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Another run is using this folder'),
    });
    child.kill('SIGKILL');
    await ended;
    expect(existsSync(at('run/results.json'))).toBe(false);

    rmSync(at('hold'));
    expect(await start().ended).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('embeddings.svd: unchanged, reused'),
    });
    expect(scratch()).toEqual([]);
  });
});

test('a huge config is refused with the limit', async () => {
  const { folder: cwd } = project({ 'experiment.yaml': '#'.repeat(1_000_001) });
  expect(await medvec(['check', 'experiment.yaml'], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('limit of 1,000,000 characters'),
  });
});
