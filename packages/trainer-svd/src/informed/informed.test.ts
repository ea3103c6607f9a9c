import { Random, rootContainer, vectorAt } from '@medvec/core';
import { Transformers } from '@medvec/sdk/vectors';
import { describe, expect, test } from 'vitest';
import { sameBytes } from '../../../kernels/src/workspace.fixtures.js';
import { useFiles } from '../../../ontologies/src/reading.fixtures.js';
import { affinity } from '../affinity/affinity.js';
import { cosine, shareInTopic, sourceOf, start, topicBags, train } from '../training.fixtures.js';
import { informed } from './informed.js';

const { folder, save } = useFiles();

/** Topic t's members are the codes of one ICD-9 category, but for the last, which is a drug. */
const keyOf = (topic, member) => (member < 7 ? `ICD9CM:${100 + 50 * topic}.${member}` : `Drug:${topic}`);
const bags = topicBags().map((bag) => bag.map((key) => keyOf(...key.split(':').map(Number))));
const times = (count, bag) => Array.from({ length: count }, () => bag);

function named(source, names) {
  const labels = async () => new Map(Object.entries(names));
  return { ...source, labels, codeBook: labels };
}

function nearest(embedding, key, among = '') {
  const others = embedding.keys.filter((other) => other !== key && other.startsWith(among));
  const scores = others.map((other) => cosine(embedding, key, other) || 0);
  return others[scores.indexOf(Math.max(...scores))];
}

/** The cosine of the parts that come from the records, which are the first half of 24. */
function byRecords(embedding, a, b) {
  const [u, v] = [a, b].map((key) => vectorAt(embedding, embedding.keys.indexOf(key)).subarray(0, 12));
  return u.reduce((sum, value, i) => sum + value * v[i], 0) / Math.hypot(...u) / Math.hypot(...v);
}

test('with no names, it keeps both what the records and what the codes say', async () => {
  const embedding = await train(informed, [sourceOf(bags)]);
  expect(embedding.vectors.shape).toEqual([96, 32 + 200]);
  for (let topic = 0; topic < 12; topic++)
    expect(nearest(embedding, keyOf(topic, 7))).toContain(`ICD9CM:${100 + 50 * topic}.`);
  embedding.keys.forEach((_, row) => expect(Math.hypot(...vectorAt(embedding, row))).toBeCloseTo(1, 5));
});

test('a rare code leans on its kin, and a common one on its own records', async () => {
  const stray = 'ICD9CM:100.9';
  const leaning = async (mentions) => {
    const strays = Array.from({ length: mentions }, (_, n) => [
      stray,
      keyOf(5, n % 8),
      keyOf(5, (n + 1) % 8),
    ]);
    const embedding = await train(informed, [sourceOf([...bags, ...strays])], {
      dimensions: 24,
      halfTrust: 100,
    });
    return byRecords(embedding, stray, keyOf(0, 0)) - byRecords(embedding, stray, keyOf(5, 0));
  };
  expect(await leaning(3)).toBeGreaterThan(0.3);
  expect(await leaning(400)).toBeLessThan(-0.2);
});

describe('where the records say nothing of kinship', () => {
  const random = new Random('noise');
  const noise = (keys) => sourceOf(Array.from({ length: 2000 }, () => random.shuffle([...keys]).slice(0, 3)));
  const keys = [...new Set(topicBags().flat())];
  const source = noise(keys);
  const topicOf = (key) => Number(key.split(':')[0]);
  const wordOf = (key) => 'abcdefghijkl'[topicOf(key)].repeat(6);

  test('the records alone find none', async () => {
    expect(shareInTopic(await train(affinity, [source]))).toBeLessThan(0.3);
  });

  test('a file of parents does', async () => {
    const rows = keys.map((key) => `${key},class ${topicOf(key)}\nclass ${topicOf(key)},root\n`);
    const hierarchy = { path: save(`child,parent\n${rows.join('')}`) };
    expect(shareInTopic(await train(informed, [source], { hierarchy }))).toBe(1);
  });

  test('names do, whatever their case, accents and endings', async () => {
    const spell = (key, n) =>
      [`${wordOf(key)}ic`, `${wordOf(key).toUpperCase()}ES`, `${wordOf(key).replace(/./, '$&\u0301')}`][
        n % 3
      ];
    const names = Object.fromEntries(keys.map((key, n) => [key, `${spell(key, n)}, unspecified`]));
    expect(shareInTopic(await train(informed, [named(source, names)]))).toBeGreaterThan(0.8);
  });

  test("the endings of drugs' names do", async () => {
    const start = () => Array.from({ length: 6 }, () => 'mnopqrstuvwxyz'[random.below(14)]).join('');
    const names = Object.fromEntries(keys.map((key) => [key, start() + wordOf(key)]));
    expect(shareInTopic(await train(informed, [named(source, names)]))).toBeGreaterThan(0.8);
  });

  test('an encoder does, for names that share no word', async () => {
    const names = Object.fromEntries(keys.map((key, n) => [key, `w${n}`]));
    const meaningOf = (text) =>
      Array.from({ length: 12 }, (_, topic) => Number(topic === topicOf(keys[text.slice(1)])));
    const fake = { open: async () => async (texts) => Float32Array.from(texts.flatMap(meaningOf)) };
    const container = rootContainer.createChildContainer().register(Transformers, { useValue: fake });
    const options = { encoder: { path: folder } };
    expect(
      shareInTopic(await train(informed, [named(source, names)], options, { container })),
    ).toBeGreaterThan(0.8);
  });

  test('categories that stand together in the book are nearer than those far apart', async () => {
    const embedding = await train(informed, [
      noise(['199', '200', '290', '500', '501'].map((code) => `ICD9CM:${code}`).concat(keys)),
    ]);
    const [beside, apart] = ['199', '500'].map((code) => cosine(embedding, 'ICD9CM:200', `ICD9CM:${code}`));
    expect(beside).toBeGreaterThan(apart + 0.1);
  });

  test('families stay together when there are far more of them than dimensions', async () => {
    const codes = Array.from({ length: 400 }, (_, n) => `NDC:${String(1e8 + (n >> 1))}0${n % 2}`);
    const embedding = await train(informed, [noise(codes)], { dimensions: 120, bookShare: 0.9 });
    const sample = codes.slice(0, 40);
    const together = sample.filter((key) => nearest(embedding, key).slice(0, -2) === key.slice(0, -2));
    expect(together).toEqual(sample);
  });
});

test("with nothing in the book it gives affinity's vectors, and says so", async () => {
  const source = sourceOf(topicBags());
  const { product, log } = await start(informed, { dimensions: 12 });
  const [ours, blind] = [await product.train([source]), await train(affinity, [source], { dimensions: 12 })];
  for (const other of ['0:1', '1:0', '7:3'])
    expect(cosine(ours, '0:0', other)).toBeCloseTo(cosine(blind, '0:0', other), 1);
  expect(log.warn).toEqual([expect.stringContaining('from the records alone')]);
});

describe('cover', () => {
  const names = {
    'ICD9CM:250.9': 'New kind',
    'ICD9CM:150.8': 'Another',
    'Drug:3': 'Insulin',
    'Drug:x': 'Insulin lispro',
    'Drug:y': 'Tea',
  };
  const source = named(sourceOf(bags), names);

  test('is by default the records', async () => {
    const product = await train(informed, [{ ...source, codeBook: () => expect.unreachable() }]);
    expect(product.keys).toHaveLength(96);
  });

  test('of labels puts an absent code among its kin and by their drug, with a count of 0', async () => {
    const { product, log } = await start(informed, { cover: 'labels' });
    const embedding = await product.train([source]);
    expect(embedding.keys.slice(96)).toEqual(['Drug:x', 'Drug:y', 'ICD9CM:150.8', 'ICD9CM:250.9']);
    expect([...embedding.counts.slice(96)]).toEqual([0, 0, 0, 0]);
    expect(embedding.labels.get('ICD9CM:250.9')).toBe('New kind');
    expect(nearest(embedding, 'ICD9CM:250.9')).toMatch(/^ICD9CM:250\./);
    expect(nearest(embedding, 'ICD9CM:250.9', 'Drug:')).toMatch(/^Drug:[3x]$/);
    expect(nearest(embedding, 'Drug:x', 'Drug:')).toBe('Drug:3');
    expect(vectorAt(embedding, 97).some(Boolean)).toBe(false);
    expect(log.warn).toEqual([expect.stringContaining('to place 1 concept.')]);
  });
});

test("one patient's pair leaves no trace below minPairPatients", async () => {
  const pair = [keyOf(0, 0), 'Drug:other'];
  const base = [...bags, ...times(20, ['Drug:other', keyOf(5, 0)]), ['Drug:third']];
  const closeness = async (extra, minPairPatients) =>
    cosine(await train(informed, [sourceOf([...base, ...extra])], { minPairPatients }), ...pair);
  // Both have the same totals.
  const [together, apart] = [
    [pair, ['Drug:third']],
    [[pair[0], 'Drug:third'], [pair[1]]],
  ];
  expect(await closeness(together, 2)).toBe(await closeness(apart, 2));
  expect(await closeness(together, 1)).not.toBe(await closeness(apart, 1));
});

test('gives the same bytes on one thread and on three', async () => {
  const names = Object.fromEntries(
    Array.from({ length: 3000 }, (_, n) => [`ICD9CM:${100 + (n % 800)}.${n % 97}`, `w${n % 50} v${n % 70}`]),
  );
  const on = async (threads) =>
    (await train(informed, [named(sourceOf(bags), names)], { cover: 'labels', dimensions: 64 }, { threads }))
      .vectors.data;
  expect(sameBytes(await on(1), await on(3))).toBe(true);
});

test('foresees more memory for the codes that it covers', async () => {
  const names = Object.fromEntries(Array.from({ length: 2000 }, (_, n) => [`Drug:x${n}`, `w${n % 50}`]));
  const memory = async (cover) =>
    (await start(informed, { cover })).product.memory([named(sourceOf(bags), names)]);
  const vectors = 4 * 2000 * 232;
  expect((await memory('labels')) - (await memory('records'))).toSatisfy(
    (more) => more > vectors && more < 10 * vectors,
  );
});

test('refuses more codes than it can hold, before it encodes any', async () => {
  const codeBook = async () => Array.from({ length: 150_000 }, (_, n) => [`Drug:x${n}`, 'Name']);
  const options = { cover: 'labels', encoder: { path: folder } };
  await expect(train(informed, [{ ...sourceOf(bags), codeBook }], options)).rejects.toThrow(
    /150,096 codes to cover, and the limit is 150,000 with an encoder/,
  );
});

test('asks for one of model and path in an encoder', async () => {
  await expect(start(informed, { encoder: {} })).rejects.toThrow(/Give either `model`/);
});
