import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { checkExperiment, container, runExperiment, tokens } from 'medvec';
import { describe, expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import {
  claimsSource,
  contentsOf,
  plantedClaims,
  plantedExperiment,
  project,
} from './experiments.fixtures.js';

const planted = (changes = {}, files = {}) =>
  project({ ...plantedClaims(), 'experiment.yaml': { ...plantedExperiment, ...changes }, ...files });

const evaluator = (name, evaluate) => ({ kind: 'evaluator', name, create: () => ({ evaluate }) });

describe('a run', () => {
  test('recovers planted groups, prints nothing, and writes nothing without "out"', async () => {
    const { at, folder } = planted();
    const writes = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, 'write'));
    const run = await runExperiment(at('experiment.yaml'));
    expect(writes.flatMap((write) => write.mock.calls)).toEqual([]);
    vi.restoreAllMocks();

    expect(run.sources.visits).toEqual({ patients: 600, bags: 600, concepts: 100, mentions: 2400 });
    expect(run.scores).toMatchObject([{ subject: 'svd', evaluator: 'groups', metric: 'ndcg', n: 100 }]);
    expect(run.scores[0].value).toBeCloseTo(1, 6);
    expect(run.scores[0].baselines.random).toBeLessThan(0.2);
    expect(run.embeddings.svd).toMatchObject({ concepts: 100, dimensions: 10, reused: false });
    expect(run.embeddings.svd.neighbours('c03', { k: 9 }).every(({ key }) => key.endsWith('3'))).toBe(true);
    expect(readdirSync(folder).sort()).toEqual(['claims.csv', 'experiment.yaml', 'groups.csv']);
  });

  test('leaves a resolved config that gives the same bytes at another number of threads', async () => {
    const skipgram = { source: 'visits', trainer: { use: 'skipgram', dimensions: 16, epochs: 2 } };
    const { at, read } = planted({
      embeddings: { ...plantedExperiment.embeddings, skipgram, default: { source: 'visits' } },
    });
    const first = await runExperiment(at('experiment.yaml'), { out: at('a'), threads: 1 });
    const second = await runExperiment(at('a/experiment.resolved.yaml'), { out: at('b'), threads: 3 });

    expect(parse(read('a/experiment.resolved.yaml')).sources.visits).toMatchObject({
      interval: '1 month',
      minPatients: 11,
    });
    expect(read('b/experiment.resolved.yaml')).toBe(read('a/experiment.resolved.yaml'));
    for (const name of ['svd', 'skipgram', 'default']) {
      expect(read(`b/embeddings/${name}.txt`)).toBe(read(`a/embeddings/${name}.txt`));
    }
    expect(second.scores).toEqual(first.scores);
  });

  test('puts no patient, date of care, rare concept or bad row in its folder', async () => {
    const claims = plantedClaims()['claims.csv'];
    const refills = Array.from(
      { length: 30 },
      (_, year) => `person-1,${1980 + year}-05-09,rare-disease\n`,
    ).join('');
    const { at } = planted(
      { labels: [{ path: 'labels.csv' }] },
      {
        'claims.csv': `${claims}${refills}person-2,2011-03-17,c01,ragged-secret\nperson-3,,undated-secret\n`,
        'labels.csv': 'concept,label\nTest:c00,first\nTest:rare-disease,rare-label\n',
        'groups.csv': `${plantedClaims()['groups.csv']}Test:rare-disease,g0\n`,
      },
    );
    await runExperiment(at('experiment.yaml'), { out: at('run') });
    const contents = contentsOf(at('run'));
    expect(Object.keys(contents)).toEqual(
      expect.arrayContaining(['report.html', 'results.json', 'embeddings/svd.txt']),
    );
    for (const [name, text] of Object.entries(contents)) {
      expect(text.match(/person-|2011-03|-05-09|rare-disease|rare-label|-secret/)?.[0], name).toBeUndefined();
    }
  });

  test('reads a source once for all its embeddings, and takes services from the caller', async () => {
    let reads = 0;
    const graph = {
      vocabulary: { keys: ['T:a', 'T:b'], counts: Float64Array.of(1, 1) },
      rowStarts: Uint32Array.of(0, 1, 2),
      columns: Uint32Array.of(1, 0),
      counts: Float64Array.of(5, 5),
    };
    const source = { kind: 'source', name: 'pair', create: () => ({ graph: async () => (reads++, graph) }) };
    const trainer = {
      kind: 'trainer',
      name: 'counts',
      create: (_, container) => ({
        async train([source]) {
          container.resolve(tokens.log).info(`weight ${source.weight}`);
          const { vocabulary, counts } = await source.graph({ per: 'bin' });
          return { keys: vocabulary.keys, vectors: { data: counts, shape: [2, 1] } };
        },
      }),
    };
    const said = [];
    const own = container.createChildContainer();
    own.register(tokens.log, { useValue: { info: (message) => said.push(message) } });
    const entry = { source: 's', trainer: { use: 'counts' } };
    const run = await runExperiment(
      { sources: { s: { use: 'pair' } }, embeddings: { a: entry, b: { ...entry, weights: [3] } } },
      { plugins: [source, trainer], container: own },
    );
    expect(reads).toBe(1);
    expect(said).toEqual(['weight 1', 'weight 3']);
    expect([...run.embeddings.b.vector('T:a')]).toEqual([5]);
  });

  test('stops when it is cancelled, and leaves no results', async () => {
    const { at } = planted();
    const controller = new AbortController();
    const onProgress = ({ stage }) => stage === 'embeddings.svd' && controller.abort();
    const running = runExperiment(at('experiment.yaml'), {
      out: at('run'),
      signal: controller.signal,
      onProgress,
    });
    await expect(running).rejects.toMatchObject({ name: 'AbortError' });
    expect(existsSync(at('run/results.json'))).toBe(false);
  });

  test('finds an ontology that matches nothing before it trains', async () => {
    const { at } = planted({}, { 'groups.csv': 'concept,group\nOther:1,a\nOther:2,a\n' });
    const stages = [];
    const running = runExperiment(at('experiment.yaml'), { onProgress: ({ stage }) => stages.push(stage) });
    await expect(running).rejects.toThrow(/0 of 100 keys of "svd" matched[^]*Test:c[^]*Other:1/);
    expect(stages).not.toContain('embeddings.svd');
  });
});

describe('comparisons', () => {
  const vectors = (keys) =>
    `${keys.length} 2\n${keys.map((key, row) => `${key} ${row % 7} ${(row % 11) + 1}\n`).join('')}`;
  const keys = (system, count) =>
    Array.from({ length: count }, (_, code) => `${system}:c${String(code).padStart(2, '0')}`);

  test('use the shared keys, skip what cannot match, and name a subject that halves the vocabulary', async () => {
    const { at } = planted(
      {
        embeddings: {
          ...plantedExperiment.embeddings,
          few: { file: 'few.txt' },
          other: { file: 'other.txt' },
        },
      },
      { 'few.txt': vectors(keys('Test', 20)), 'other.txt': vectors(keys('Other', 5)) },
    );
    const run = await runExperiment(at('experiment.yaml'));
    expect(run.evaluators.groups).toMatchObject({
      subjects: ['svd', 'few'],
      skipped: ['other'],
      coverage: { shared: 20 },
    });
    expect(run.scores).toMatchObject([
      { n: 20, tooSmall: true },
      { n: 20, tooSmall: true },
    ]);
    expect(run.warnings).toContainEqual(
      expect.objectContaining({
        stage: 'evaluators.groups',
        message: expect.stringContaining('"few" cuts the shared vocabulary from 100 to 20'),
      }),
    );
  });

  test('never find an embedding different from itself', async () => {
    const file = { file: 'vectors.txt' };
    const { at } = planted(
      { sources: {}, embeddings: { a: file, b: file } },
      { 'vectors.txt': vectors(keys('Test', 100)) },
    );
    const { differences, scores } = await runExperiment(at('experiment.yaml'));
    expect(scores[0].interval[1]).toBeGreaterThan(scores[0].interval[0]);
    expect(differences).toMatchObject([{ value: 0, interval: [0, 0] }]);
  });
});

describe('a sweep', () => {
  const sweep = (trainer, more = {}) => ({
    embeddings: { svd: { source: 'visits', trainer: { use: 'svd', ...trainer }, ...more } },
  });

  test('becomes one named embedding for each combination', async () => {
    const { at } = planted(sweep({ dimensions: [4, 8] }, { seed: [1, 2] }));
    const { embeddings } = await checkExperiment(at('experiment.yaml'));
    expect(Object.keys(embeddings)).toEqual([
      'svd_dimensions-4_seed-1',
      'svd_dimensions-4_seed-2',
      'svd_dimensions-8_seed-1',
      'svd_dimensions-8_seed-2',
    ]);
  });

  test('has a bad value reported where it was written', async () => {
    const { at } = planted(sweep({ dimensions: [4, -8] }));
    await expect(checkExperiment(at('experiment.yaml'))).rejects.toThrow(
      'embeddings.svd.trainer.dimensions[1]',
    );
  });
});

describe('a faulty plugin', () => {
  test.each([
    [
      'throws',
      () => {
        throw new Error('boom');
      },
      'The evaluator "faulty" failed: boom',
    ],
    [
      'returns NaN',
      () => [{ metric: 'm', value: NaN, n: 1 }],
      'The evaluator "faulty" failed: It gave the value NaN for "m"',
    ],
    ['returns nothing', () => undefined, 'The evaluator "faulty" failed: "evaluate" must return'],
  ])('that %s is named, and what was trained is kept', async (_, evaluate, message) => {
    const { at } = planted({ evaluators: { mine: { use: 'faulty' } } });
    const running = runExperiment(at('experiment.yaml'), {
      out: at('run'),
      plugins: [evaluator('faulty', evaluate)],
    });
    await expect(running).rejects.toThrow(message);
    expect(readFileSync(at('run/embeddings/svd.txt'), 'utf8')).toMatch(/^100 10\n/);
    expect(existsSync(at('run/results.json'))).toBe(false);
  });

  test('that trains NaN is named, and nothing is written', async () => {
    const train = () => ({ keys: ['T:a'], vectors: { data: [NaN], shape: [1, 1] } });
    const { at } = planted({
      sources: { visits: claimsSource },
      embeddings: { bad: { source: 'visits', trainer: { use: 'nan' } } },
    });
    const running = runExperiment(at('experiment.yaml'), {
      out: at('run'),
      plugins: [{ kind: 'trainer', name: 'nan', create: () => ({ train }) }],
    });
    await expect(running).rejects.toThrow('The trainer "nan" failed: It gave NaN in the vector of T:a');
    expect(existsSync(at('run/embeddings'))).toBe(false);
  });
});
