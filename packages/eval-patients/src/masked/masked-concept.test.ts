import { expect, test } from 'vitest';
import { embeddingOf, evaluatorOf, patientOf, range, sourceOf, valuesOf } from '../patients.fixtures.js';
import { maskedConcept } from './masked-concept.js';

const at = (degrees, length = 1) =>
  [Math.cos, Math.sin].map((part) => length * part((degrees * Math.PI) / 180));
// Twelve fillers lie between b and c.
const fillers = range(12).map((n) => [`D:f${n}`, at(40 + n)]);
const embedding = embeddingOf({
  'D:a': at(0, 9),
  'D:b': at(10),
  'R:c': at(90),
  ...Object.fromEntries(fillers),
});
// So nearly equal that they only break ties.
const counts = Object.fromEntries(embedding.keys.map((key, row) => [key, 1e5 - row]));
const held = (count, ...bags) => range(count).map((id) => patientOf(id, true, ...bags));

test('ranks worked out on paper, by system, and against popularity and chance', async () => {
  const patients = [...held(11, ['D:a', 'D:b', 'R:c', 'D:unknown']), patientOf('t', false, ['D:a', 'D:b'])];
  const masked = await evaluatorOf(maskedConcept, sourceOf(patients, counts));
  // From 50° and 45° all fillers are nearer than a and b, and from 5° than c.
  expect(valuesOf(await masked.evaluate(embedding))).toEqual({
    'top-10': 0,
    mrr: expect.closeTo(1 / 13),
    'top-10:D': 0,
    'top-10:R': 0,
    'cosine-top-10': 0,
  });
  const { popularity, random } = await masked.baselines(embedding.keys);
  expect(valuesOf(popularity)).toMatchObject({ 'top-10': 1, mrr: 1 });
  expect(valuesOf(random)).toEqual({ 'cosine-top-10': expect.closeTo(10 / 13) });
});

test('the weight of the cosine is fitted on the training patients, and not on those scored', async () => {
  const common = { ...counts, 'D:a': 1e6, 'R:c': 1e6 };
  const scoresAfter = async (bag) => {
    const training = range(11).map((id) => patientOf(`t${id}`, false, bag));
    const source = sourceOf([...held(11, ['D:a', 'R:c']), ...training], common);
    return valuesOf(await (await evaluatorOf(maskedConcept, source)).evaluate(embedding));
  };
  // Frequency finds a and c, which are far apart. Only a heavy cosine finds one filler from the next.
  expect(await scoresAfter(['D:a', 'R:c'])).toMatchObject({ mrr: 1, 'cosine-top-10': 0 });
  expect((await scoresAfter(['D:f10', 'D:f11']))['top-10']).toBe(0);
});

test('`counts` finds a rare pair that `popularity` misses', async () => {
  const bag = ['D:f10', 'D:f11'];
  const training = range(20).map((id) => patientOf(`t${id}`, false, bag));
  const source = sourceOf([...held(11, bag), ...training], { ...counts, 'D:f10': 20, 'D:f11': 20 });
  const baselines = await (await evaluatorOf(maskedConcept, source)).baselines(embedding.keys);
  expect([baselines.counts, baselines.popularity].map((own) => valuesOf(own).mrr)).toEqual([
    1,
    expect.closeTo(1 / 14),
  ]);
});

test('a hidden concept is no part of its own query, and a resample takes whole patients', async () => {
  const patients = [...held(11, ['D:a', 'D:b']), patientOf('x', true, ['D:a', 'R:c'], ['D:a', 'R:c'])];
  const [hits] = await (await evaluatorOf(maskedConcept, sourceOf(patients, counts))).evaluate(embedding);
  expect(hits).toMatchObject({ value: 22 / 26, n: 26, clusters: 12, tooSmall: true });
  expect(hits.statistic([0, 11])).toBe(2 / 6);
});

test('only what is new in a later bag is looked for, from what was known by then', async () => {
  const patients = held(11, ['D:a', 'R:c'], ['D:a', 'D:b']);
  const next = async () =>
    valuesOf(await (await evaluatorOf(maskedConcept, sourceOf(patients, counts))).evaluate(embedding));
  expect((await next())['next-mrr']).toBeCloseTo(1 / 13);
  for (const { events } of patients) events[1].knownAt = 30;
  expect((await next())['next-mrr']).toBe(1);
});

test('with `until` alone, the later bags are scored', async () => {
  const patients = range(11).map((id) => patientOf(id, false, ['D:a', 'R:c'], ['D:a', 'D:b']));
  const masked = await evaluatorOf(maskedConcept, sourceOf(patients, counts, { holdsOut: false, until: 30 }));
  expect(valuesOf(await masked.evaluate(embedding)).mrr).toBe(1);
});

test.each([
  [held(10, ['D:a', 'D:b']), {}, 'Too few held-out patients'],
  [held(11, ['D:a', 'D:b']), { holdsOut: false }, 'has no held-out patients'],
])('a lack of held-out patients never gives a score (%#)', async (patients, more, message) => {
  const source = sourceOf(patients, counts, more);
  await expect((await evaluatorOf(maskedConcept, source)).concepts()).rejects.toThrow(message);
  const optional = await evaluatorOf(maskedConcept, source, { required: false });
  expect(await optional.evaluate(embedding)).toEqual([]);
  expect(optional.logged.warn.join()).toContain(message);
});
