import { existsSync, utimesSync } from 'node:fs';
import fc from 'fast-check';
import { checkExperiment, container, planExperiment, runExperiment } from 'medvec';
import { describe, expect, test } from 'vitest';
import { medvec, project } from './experiments.fixtures.js';

const optionsOf = (formats) =>
  JSON.stringify({
    type: 'object',
    properties: Object.fromEntries(
      Object.entries(formats).map(([name, format]) => [name, { type: 'string', format }]),
    ),
  });

/** Each plugin is a module of its own, and its result shows all that it was given. */
const modules = {
  source: `import { readFileSync } from 'node:fs';
    export default { kind: 'source', name: 'bag', options: ${optionsOf({ path: 'path', read: 'normaliser' })},
      create: ({ path }) => ({ corpus: () => ({
        vocabulary: { keys: ['T:a', 'T:b'], counts: [readFileSync(path).length, 1] }, patients: 1, bags: 1, blocks: 1,
        readBlock: () => ({ offsets: [0, 2], concepts: [0, 1], patients: [0] }) }) }) };`,
  trainer: `export default { kind: 'trainer', name: 'counts', options: ${optionsOf({ start: 'embedding' })},
      create: () => ({ async train([source]) {
        const { keys, counts } = (await source.corpus()).vocabulary;
        return { keys, vectors: { data: counts, shape: [2, 1] } };
      } }) };`,
  evaluator: `export default { kind: 'evaluator', name: 'sizes', options: ${optionsOf({ source: 'source', model: 'normaliser' })},
      create: ({ source, model }, container) => ({ async evaluate({ labels }) {
        const fetch = (section, name) => name && container.resolve(Symbol.for('medvec.' + section))(name);
        const sizes = {
          label: labels?.get('T:a')?.length,
          mentions: (await (await fetch('sources', source))?.corpus())?.vocabulary.counts[0],
          names: (await fetch('normalisers', model))?.names.size,
          drawn: source && container.resolve(Symbol.for('medvec.random'))().below(1000),
        };
        return Object.entries(sizes).map(([metric, value]) => ({ metric, value: value ?? 0, n: 1 }));
      } }) };`,
};

function experiment() {
  const config = {
    plugins: Object.keys(modules).map((name) => `./${name}.mjs`),
    labels: [{ path: 'labels.csv' }],
    sources: { a: { use: 'bag', path: 'a.txt' }, b: { use: 'bag', path: 'b.txt' } },
    embeddings: {
      ofA: { source: 'a', trainer: { use: 'counts' } },
      mapped: { from: 'ofA', map: [{ path: 'map.csv' }] },
      given: { file: 'given.txt' },
    },
    normalisers: { model: { terminology: { path: 'names.csv' } } },
    evaluators: {
      onB: { use: 'sizes', embeddings: ['ofA'], source: 'b' },
      byModel: { use: 'sizes', embeddings: ['given'], model: 'model' },
      ofMapped: { use: 'sizes', embeddings: ['mapped'] },
    },
  };
  const files = project({
    ...Object.fromEntries(Object.entries(modules).map(([name, code]) => [`${name}.mjs`, code])),
    'a.txt': 'aa',
    'b.txt': 'bbb',
    'labels.csv': 'concept,label\nT:a,first\n',
    'map.csv': 'from,to\nT:a,U:a\n',
    'names.csv': 'concept,name\nT:a,headache\nT:b,nausea\n',
    'given.txt': '2 1\nT:a 1\nT:b 2\n',
    'given.concepts.tsv': 'concept\tlabel\tcount\nT:a\t\t1\nT:b\t\t1\n',
  });
  const options = { out: files.at('run'), threads: 1 };
  const saved = () => (files.write({ 'experiment.yaml': config }), files.at('experiment.yaml'));
  async function run(more = {}) {
    const redone = [];
    const onProgress = ({ stage, state }) => state === 'started' && redone.push(stage);
    const results = await runExperiment(saved(), { ...options, onProgress, ...more });
    return { ...results, redone: redone.sort() };
  }
  const append = (name, text) => files.write({ [name]: files.read(name) + text });
  return { ...files, config, options, saved, run, append };
}

function replacing(name, service) {
  const own = container.createChildContainer();
  own.register(Symbol.for(`medvec.${name}`), { useValue: service });
  return own;
}

const valueOf = ({ scores }, evaluator, metric) =>
  scores.find((score) => score.evaluator === evaluator && score.metric === metric).value;

const afterOfA = ['embeddings.ofA', 'embeddings.mapped', 'evaluators.onB', 'evaluators.ofMapped'];
const evaluators = ['evaluators.onB', 'evaluators.byModel', 'evaluators.ofMapped'];
const afterGiven = ['embeddings.given', 'evaluators.byModel'];
const afterModel = ['normalisers.model', 'evaluators.byModel'];
const afterMap = ['embeddings.mapped', 'evaluators.ofMapped'];

/** A change to one input, given a number that is new, and the stages that can see it. */
const changes = {
  "a source's option": [
    ({ config }, n) => void (config.sources.b.note = `${n}`),
    ['sources.b', 'evaluators.onB'],
  ],
  "a trainer's option": [({ config }, n) => void (config.embeddings.ofA.trainer.note = `${n}`), afterOfA],
  "an embedding's seed": [({ config }, n) => void (config.embeddings.ofA.seed = n), afterOfA],
  "a normaliser's option": [({ config }, n) => void (config.normalisers.model.threshold = 1 / n), afterModel],
  "an evaluator's option": [
    ({ config }, n) => void (config.evaluators.onB.note = `${n}`),
    ['evaluators.onB'],
  ],
  "a source's file": [({ append }) => append('a.txt', 'a'), ['sources.a', ...afterOfA]],
  'a map': [({ append }, n) => append('map.csv', `T:b,U:${n}\n`), afterMap],
  'a terminology': [({ append }, n) => append('names.csv', `T:${n},rash ${n}\n`), afterModel],
  'the file beside some vectors': [({ append }) => append('given.concepts.tsv', '\n'), afterGiven],
  'a label': [
    ({ write }, n) => write({ 'labels.csv': `concept,label\nT:a,${n}\n` }),
    ['embeddings.mapped', ...evaluators],
  ],
  "a file's time": [({ at }, n) => utimesSync(at('a.txt'), n, n), []],
  'the log': [() => ({ container: replacing('log', { info() {}, warn() {}, detail() {} }) }), []],
};

describe('a second run', () => {
  test('redoes exactly the stages that can see a change, as the plan foretold', async () => {
    const files = experiment();
    let number = 1;
    await files.run();
    const names = Object.keys(changes);
    const orders = fc.shuffledSubarray(names, { minLength: names.length });
    const property = fc.asyncProperty(orders, async (order) => {
      for (const name of order) {
        const [change, seeing] = changes[name];
        const more = change(files, ++number);
        const planned = await planExperiment(files.saved(), { ...files.options, ...more });
        expect((await files.run(more)).redone, name).toEqual(seeing.toSorted());
        expect(planned.flatMap(({ stage, reused }) => (reused ? [] : stage)).sort(), name).toEqual(
          seeing.toSorted(),
        );
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 2, endOnFailure: true });
  });

  test.each([
    ['source', ['sources.a', 'sources.b', ...afterOfA]],
    ['trainer', afterOfA],
    ['evaluator', evaluators],
  ])('redoes exactly the stages that can see the code of the %s', async (plugin, seeing) => {
    const { run, append } = experiment();
    await run();
    append(`${plugin}.mjs`, '// Changed.');
    expect((await run()).redone).toEqual(seeing.toSorted());
  });

  test("redoes exactly the stages that used a caller's service, and again once it is gone", async () => {
    const { run, config } = experiment();
    delete config.normalisers;
    delete config.evaluators.byModel;
    const own = valueOf(await run(), 'onB', 'drawn');
    for (const value of [1001, 1002]) {
      const random = () => ({
        below: () => value,
        float: () => 0.5,
        uint32: () => 1,
        shuffle: (items) => items,
      });
      const replaced = await run({ container: replacing('random', random) });
      expect([replaced.redone, valueOf(replaced, 'onB', 'drawn')]).toEqual([['evaluators.onB'], value]);
    }
    const after = await run();
    expect([after.redone, valueOf(after, 'onB', 'drawn')]).toEqual([['evaluators.onB'], own]);
  });

  test('retrains for new labels only a trainer that sees names, and the results say that it does', async () => {
    const { run, write, read } = experiment();
    const seeing = read('trainer.mjs')
      .replace("name: 'counts',", "name: 'counts', sees: ['names'],")
      .replace('data: counts', "data: [(await source.labels()).get('T:a').length, 1]");
    write({ 'trainer.mjs': seeing });
    expect((await run()).embeddings.mapped.seen).toEqual(['names']);
    write({ 'labels.csv': 'concept,label\nT:a,renamed\n' });
    expect((await run()).embeddings.ofA.vector('T:a')[0]).toBe('renamed'.length);
  });

  test('scores by the new labels', async () => {
    const { run, write } = experiment();
    expect(valueOf(await run(), 'onB', 'label')).toBe('first'.length);
    write({ 'labels.csv': 'concept,label\nT:a,renamed\n' });
    expect(valueOf(await run(), 'onB', 'label')).toBe('renamed'.length);
  });
});

test('a plugin is given the sources and models that its options name', async () => {
  const results = await experiment().run();
  expect([valueOf(results, 'onB', 'mentions'), valueOf(results, 'byModel', 'names')]).toEqual([3, 2]);
});

test('a plugin is refused a stage that no option of its own names, which no fingerprint would cover', async () => {
  const { run, write, read } = experiment();
  write({ 'evaluator.mjs': read('evaluator.mjs').replace('"format":"source"', '"title":"source"') });
  await expect(run()).rejects.toThrow('An option of the format "source" must name it');
});

test.each([
  ['is changed', ({ append }) => append('a.txt', 'more')],
  ['joins a glob', ({ write }) => write({ 'labels-2.csv': 'concept,label\nT:b,second\n' })],
])('a run stops when an input %s under it, and keeps nothing that may have read it', async (_, change) => {
  const files = experiment();
  files.config.labels[0].path = 'labels*.csv';
  const onProgress = ({ stage, state }) => stage === 'embeddings.ofA' && state === 'started' && change(files);
  await expect(files.run({ onProgress })).rejects.toThrow('changed during the run');
  expect(existsSync(files.at('run/embeddings'))).toBe(false);
});

test("what a layout does not read is no input, though it lies in the layout's folder", async () => {
  const rows = Array.from(
    { length: 12 },
    (_, id) => `2020-01-01,${id},1,38341003,a\n2020-01-01,${id},1,44054006,b\n`,
  );
  const sources = { s: { use: 'claims', layout: 'synthea', path: '.' } };
  const { at, write, read } = project({
    'conditions.csv': `START,PATIENT,ENCOUNTER,CODE,DESCRIPTION\n${rows.join('')}`,
  });
  const isReused = async () => (await planExperiment(at('experiment.yaml'), { out: at('run') }))[0].reused;
  write({ 'experiment.yaml': { sources }, 'run.log': '' });
  await runExperiment(at('experiment.yaml'), {
    out: at('run'),
    onProgress: ({ stage }) => write({ 'run.log': stage }),
  });
  write({ 'experiment.yaml': { sources, embeddings: { default: { source: 's' } } } });
  expect(await isReused()).toBe(true);
  write({ 'conditions.csv': read('conditions.csv') + rows[0] });
  expect(await isReused()).toBe(false);
});

test('a cycle is refused, through whatever sections it runs', async () => {
  const { config, saved } = experiment();
  config.sources.a.read = 'model';
  config.normalisers.model.model = { use: 'logistic', embedding: 'mapped' };
  await expect(checkExperiment(saved())).rejects.toThrow(
    'sources.a needs normalisers.model needs embeddings.mapped needs embeddings.ofA needs sources.a',
  );
});

test('plan lists each stage after its inputs, and writes nothing', async () => {
  const { saved, at } = experiment();
  const { stdout } = await medvec(['plan', saved(), '--out', at('run'), '--json']);
  expect(JSON.parse(stdout).map(({ stage, inputs, reused }) => [stage, inputs.join(), reused])).toEqual([
    ['sources.a', '', false],
    ['sources.b', '', false],
    ['embeddings.ofA', 'sources.a', false],
    ['embeddings.mapped', 'embeddings.ofA', false],
    ['embeddings.given', '', false],
    ['normalisers.model', '', false],
    ['evaluators.onB', expect.stringMatching(/^(?=.*sources.b)(?=.*embeddings.ofA)/), false],
    ['evaluators.byModel', expect.stringMatching(/^(?=.*normalisers.model)(?=.*embeddings.given)/), false],
    ['evaluators.ofMapped', 'embeddings.mapped', false],
  ]);
  expect(existsSync(at('run'))).toBe(false);
});
