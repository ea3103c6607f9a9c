import { appendFileSync, existsSync, rmSync, statSync, utimesSync } from 'node:fs';
import { runExperiment } from 'medvec';
import { describe, expect, test } from 'vitest';
import { contentsOf, medvec, plantedClaims, plantedExperiment, project } from './experiments.fixtures.js';

/** `run` gives the results, and the stages that were not reused. */
function experiment(files = {}) {
  const folder = project({ ...plantedClaims(), ...files });
  async function run(changes = {}) {
    folder.write({ 'experiment.yaml': { ...plantedExperiment, ...changes } });
    const redone = [];
    const onProgress = ({ stage, state }) => state === 'started' && redone.push(stage);
    return {
      ...(await runExperiment(folder.at('experiment.yaml'), { out: folder.at('run'), onProgress })),
      redone,
    };
  }
  return { ...folder, run };
}

const svd = (dimensions) => ({ source: 'visits', trainer: { use: 'svd', dimensions, shift: 1 } });
const constant = (value) =>
  `export default { kind: 'evaluator', name: 'constant', create: () => ({ evaluate: () => [{ metric: 'm', value: ${value}, n: 1 }] }) };`;

describe('a second run', () => {
  test('redoes only what has changed', async () => {
    const { run, write, read } = experiment({ 'labels.csv': 'concept,label\nTest:c00,first\n' });
    const first = await run();
    expect(first.redone).toEqual(['sources.visits', 'embeddings.svd', 'evaluators.groups']);

    const again = await run();
    expect(again.redone).toEqual([]);
    expect(again.scores).toEqual(first.scores);
    expect(again.embeddings.svd.vectors.data).toEqual(first.embeddings.svd.vectors.data);

    const evaluators = {
      ...plantedExperiment.evaluators,
      more: { ...plantedExperiment.evaluators.groups, k: 3 },
    };
    expect((await run({ evaluators })).redone).toEqual(['evaluators.more']);
    expect((await run({ labels: [{ path: 'labels.csv' }] })).redone).toEqual(['evaluators.groups']);
    expect(read('run/embeddings/svd.concepts.tsv')).toContain('first');
    expect((await run({ embeddings: { svd: svd(9) } })).redone).toEqual([
      'embeddings.svd',
      'evaluators.groups',
    ]);

    write({ 'groups.csv': read('groups.csv').replace('c00,g0', 'c00,g1') });
    expect((await run({ embeddings: { svd: svd(9) } })).redone).toEqual(['evaluators.groups']);
  });

  test('notices an input that changed but kept its size and time', async () => {
    const { run, write, read, at } = experiment();
    await run();
    const { atime, mtime } = statSync(at('claims.csv'));
    write({ 'claims.csv': read('claims.csv').replace('2011-03-17', '2012-03-17') });
    utimesSync(at('claims.csv'), atime, mtime);
    expect((await run()).sources.visits.bags).toBe(601);
  });

  test('notices a new file that a glob matches, and a stored embedding that was edited', async () => {
    const { run, write, at } = experiment();
    const [table] = plantedExperiment.sources.visits.tables;
    const sources = { visits: { use: 'claims', tables: [{ ...table, path: 'claims*.csv' }] } };
    await run({ sources });
    write({ 'claims-2.csv': 'patient,date,code\nnew,2011-01-01,c00\n' });
    expect((await run({ sources })).sources.visits.patients).toBe(601);
    appendFileSync(at('run/embeddings/svd.txt'), 'more');
    expect((await run({ sources })).redone).toEqual(['embeddings.svd']);
  });

  test("notices a change in a plugin's code", async () => {
    const { run, write } = experiment({ 'constant.mjs': constant(1) });
    const changes = { plugins: ['./constant.mjs'], evaluators: { mine: { use: 'constant' } } };
    await run(changes);
    expect((await run(changes)).redone).toEqual([]);
    write({ 'constant.mjs': constant(2) });
    expect((await run(changes)).scores).toMatchObject([{ value: 2, interval: null }]);
  });

  test('that fails leaves the earlier results whole, and its work is not lost', async () => {
    const { run, at } = experiment({ 'constant.mjs': constant('NaN') });
    await run();
    const before = contentsOf(at('run'));
    const embeddings = { svd: svd(9) };
    await expect(
      run({ embeddings, plugins: ['./constant.mjs'], evaluators: { mine: { use: 'constant' } } }),
    ).rejects.toThrow('NaN');
    expect(contentsOf(at('run'))).toMatchObject(before);

    expect((await run({ embeddings })).redone).toEqual(['evaluators.groups']);
    expect(existsSync(at('run/unfinished'))).toBe(false);
  });

  test('sets aside an embedding that left the config, and takes it back', async () => {
    const { run, at } = experiment();
    await run();
    await run({ embeddings: { other: svd(9) } });
    expect([
      existsSync(at('run/embeddings/svd.txt')),
      existsSync(at('run/earlier/embeddings/svd.txt')),
    ]).toEqual([false, true]);
    expect((await run()).redone).toEqual(['evaluators.groups']);
  });
});

describe("the user's own files in a run folder", () => {
  test('are kept', async () => {
    const own = {
      'run/notes.txt': 'mine',
      'run/embeddings/theirs.txt': 'mine',
      'run/embeddings/theirs.json': '{}',
    };
    const { run, read } = experiment(own);
    await run();
    await run({ embeddings: { other: svd(9) } });
    for (const [name, text] of Object.entries(own)) expect(read(name)).toBe(text);
  });

  test.each(['results.json', 'report.html', 'embeddings/svd.txt'])('are never replaced: %s', async (name) => {
    const { run, read } = experiment({ [`run/${name}`]: 'mine' });
    await expect(run()).rejects.toThrow('medvec did not write it');
    expect(read('run', name)).toBe('mine');
  });
});

test('files of a run that someone has changed are kept, by `run` and by `report`', async () => {
  const { run, read, at, folder: cwd } = experiment();
  await run();
  for (const round of [1, 2]) {
    for (const name of ['report.html', 'embeddings/svd.concepts.tsv'])
      appendFileSync(at('run', name), `mine ${round}`);
    await run();
    for (const name of ['report.html', 'embeddings/svd.concepts.tsv']) {
      expect(read(`run/edited/${round}`, name)).toContain(`mine ${round}`);
      expect(read('run', name)).not.toContain(`mine ${round}`);
    }
  }

  appendFileSync(at('run/report.html'), 'mine 3');
  expect(await medvec(['report', 'run'], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('was changed since'),
  });
  expect(read('run/report.html')).toContain('mine 3');
  expect(await medvec(['report', 'run', '--force'], { cwd })).toMatchObject({ status: 0 });
  await run();
  expect(existsSync(at('run/edited/3'))).toBe(false);
});

test.each(['', '{"formatVersion": 1, "sta', '[]'])(
  'a damaged run.json is named, and the advice works: %j',
  async (text) => {
    const { run, write, at } = experiment();
    await run();
    write({ 'run/.medvec/run.json': text });
    await expect(run()).rejects.toThrow(
      /run\.json is damaged\. Move or delete it, with experiment.resolved.yaml, report.html, results.json,/,
    );
    for (const name of ['.medvec/run.json', 'experiment.resolved.yaml', 'report.html', 'results.json'])
      rmSync(at('run', name));
    expect((await run()).redone).toEqual([]);
  },
);

test('a folder from a later release is refused', async () => {
  const { run, read, write } = experiment();
  await run();
  write({
    'run/embeddings/svd.json': read('run/embeddings/svd.json').replace(
      '"formatVersion": 1',
      '"formatVersion": 2',
    ),
  });
  await expect(run()).rejects.toThrow('written by a later medvec');
});
