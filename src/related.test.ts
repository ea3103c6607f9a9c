import { Random } from '@medvec/core';
import { expect, test } from 'vitest';
import { project } from './experiments.fixtures.js';
import { findRelated } from './related.js';
import { shareCounts } from './share-counts.js';

/** Groups of like patients, each with the days of January 2020 on which they had each code. 400 have only `other`. */
function records(groups) {
  return [...groups, [400, { other: 1 }]].flatMap(([size, days], group) =>
    Array.from({ length: size }, (_, patient) =>
      Object.entries(days).map(([code, day]) => [`${group}-${patient}`, `2020-01-0${day}`, code]),
    ).flat(),
  );
}

function setUp(rows, source = {}, table = { date: 'd' }) {
  const files = project({
    'c.csv': ['p,d,c', ...rows].join('\n'),
    'names.csv': 'concept,label\nT:ill,=Gastric ulcer\n',
  });
  const tables = [
    { path: files.at('c.csv'), patient: 'p', codes: [{ system: 'T', columns: 'c' }], ...table },
  ];
  const config = {
    labels: [{ path: files.at('names.csv') }],
    sources: { s: { use: 'claims', tables, ...source } },
  };
  const related = async (concept, options = {}, from = config) =>
    (await findRelated(from, concept, { threads: 1, ...options }))[0].related;
  return { ...files, config, related };
}

test('patients, lift, before and after are those of a plain count', async () => {
  const random = new Random('related');
  const rows = [];
  for (let patient = 0; patient < 1000; patient++) {
    for (let visit = 0; visit < 6; visit++) {
      const date = `2020-0${1 + random.below(3)}-1${random.below(3)}`;
      rows.push([patient, date, `c${3 * (patient % 4) + random.below(3)}`]);
    }
  }
  const histories = new Map();
  for (const [patient, date, code] of rows)
    histories.set(patient, [...(histories.get(patient) ?? []), { date, code }]);
  const datesOf = (events, wanted) =>
    events.flatMap(({ date, code }) => (code === wanted ? date : [])).sort();
  const plain = (key) => {
    const all = [...histories.values()].map((events) => [datesOf(events, 'c0'), datesOf(events, key)]);
    const both = all.filter(([own, other]) =>
      own.some((a) => other.some((b) => a.slice(0, 7) === b.slice(0, 7))),
    );
    const [first, second] = [0, 1].map((side) => all.filter((dates) => dates[side].length > 0).length);
    return {
      key: `T:${key}`,
      label: null,
      patients: both.length,
      lift: expect.closeTo((both.length * 1000) / first / second, 9),
      before: both.filter(([own, other]) => other[0] < own[0]).length,
      after: both.filter(([own, other]) => other[0] > own[0]).length,
    };
  };
  const found = await setUp(rows, { interval: '1 month' }).related('c0');
  expect(found.toSorted((a, b) => a.key.localeCompare(b.key))).toEqual([plain('c1'), plain('c2')]);
});

const alone = [
  [20, { drug: 1 }],
  [20, { ill: 1 }],
];

test.each([
  ['in either order', [[30, { ill: 1, drug: 2 }], [12, { drug: 1, ill: 2 }], ...alone], 42, 30, 12],
  ['with few after', [[30, { ill: 1, drug: 2 }], [3, { drug: 1, ill: 2 }], ...alone], 33, null, null],
  ['with few on one day', [[30, { ill: 1, drug: 2 }], [3, { drug: 1, ill: 1 }], ...alone], 33, null, null],
  [
    'that all but 5 have',
    [
      [55, { ill: 1, drug: 2 }],
      [5, { drug: 1 }],
      [30, { ill: 1 }],
    ],
    49,
    null,
    null,
  ],
  [
    'that all have',
    [
      [60, { ill: 1, drug: 2 }],
      [30, { ill: 1 }],
    ],
    49,
    null,
    null,
  ],
])(
  'a pair %s passes the gate, and a counts folder tells the same',
  async (_, groups, patients, before, after) => {
    const { at, config, related } = setUp(records(groups));
    const found = await related('drug');
    expect(found).toMatchObject([{ key: 'T:ill', patients, before, after }]);
    expect(found[0].atLeast).toBe(patients === 49 || undefined);
    await shareCounts(config, { out: at('counts'), threads: 1 });
    expect(await related('drug', {}, at('counts'))).toEqual([{ ...found[0], before: null, after: null }]);
  },
);

test('the strongest evidence comes first, and small or chance pairs are not listed', async () => {
  const { related } = setUp(
    records([
      [100, { drug: 1, ill: 1 }],
      [12, { drug: 1, rare: 1 }],
      [10, { drug: 1, small: 1 }],
      [30, { drug: 1, chance: 1 }],
      [100, { chance: 1, ill: 1 }],
      [11, { rare: 1, small: 1 }],
      [11, { small: 1 }],
    ]),
  );
  expect((await related('drug')).map(({ key }) => key)).toEqual(['T:ill', 'T:rare']);
  expect(await related('drug', { k: 1 })).toHaveLength(1);
  expect(await related('other')).toEqual([]);
});

test('held-out patients count only when asked for, and undated records have no order', async () => {
  const { related } = setUp(records([[200, { ill: 1, drug: 2 }], ...alone]), { holdOut: 0.2 }, {});
  expect((await related('drug'))[0].patients).toBeLessThan(180);
  expect(await related('drug', { everyone: true })).toMatchObject([
    { patients: 200, before: null, after: null },
  ]);
});

test('a concept is found by its words, and the table keeps a label as text', async () => {
  const { at, read, config } = setUp(records([[60, { ill: 1, drug: 2 }], ...alone]));
  await findRelated(config, ['ulcers', 'drug'], { out: at('r.csv'), threads: 1 });
  expect(read('r.csv').split('\n').slice(1)).toEqual([
    'T:ill,T:drug,,60,4.6875,0,60,false',
    "T:drug,T:ill,'=Gastric ulcer,60,4.6875,60,0,false",
    '',
  ]);
});

test("sites' counts are added as they are, however unlike the sites", async () => {
  const sites = [
    [[60, { ill: 1, drug: 2 }], ...alone],
    [[15, { ill: 1, drug: 2 }], [300, { drug: 1, pain: 1 }], [30, { pain: 1 }], ...alone],
  ].map((groups) => setUp(records(groups)));
  const [{ at, related }] = sites;
  for (const [site, { config }] of sites.entries())
    await shareCounts(config, { out: at(`sites/${site}`), threads: 1 });
  expect(await related('ill', {}, at('sites'))).toMatchObject([
    { key: 'T:drug', patients: 75, atLeast: true },
  ]);
});

test("a bound of a folder's own, stricter floor is not shown as exact", async () => {
  const { at, config, related } = setUp(
    records([
      [60, { ill: 1, drug: 2 }],
      [30, { ill: 1 }],
    ]),
  );
  await shareCounts(config, { out: at('counts'), minPatients: 20, threads: 1 });
  expect(await related('drug', {}, at('counts'))).toMatchObject([{ patients: 40, atLeast: true }]);
});
