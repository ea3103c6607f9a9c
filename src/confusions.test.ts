import { runExperiment } from 'medvec';
import { expect, test } from 'vitest';
import { project } from './experiments.fixtures.js';

const rows = (count, row) => Array.from({ length: count }, (_, at) => `${row(at)}\n`).join('');

/** Every test phrase is "head pain", which training gives to C1. */
async function run(testRows, { columns = '', patient = () => '', terminology } = {}) {
  const { at, read } = project({
    'train.csv':
      `phrase,concept,name${columns}\n` +
      rows(12, (row) => `head pain,C1,Reporter Smith${row}${patient(row)}`) +
      rows(12, (row) => `sick,C2,Nausea${patient(row)}`) +
      rows(1, () => `itch,RARE7,Jones${patient(0)}`),
    'test.csv': `phrase,concept${columns}\n${testRows}`,
    'terms.csv': 'concept,name\nC1,Headache\nC2,Feeling sick\nRARE7,Itch\n',
  });
  const own = { train: { path: at('train.csv') }, test: { path: at('test.csv') } };
  if (terminology) own.terminology = { path: at('terms.csv') };
  await runExperiment({ normalisers: { own } }, { out: at('run') });
  expect(read('run/results.json') + read('run/report.html')).not.toMatch(/Smith|Jones|RARE7/);
  return JSON.parse(read('run/results.json')).normalisers.own.confusions;
}

const wrong = rows(11, () => 'head pain,C2') + 'head pain again,RARE7\n';

test('a confusion needs eleven rows, and so does a name that no terminology gives', async () => {
  expect(await run(wrong)).toEqual([{ expected: 'Nausea', answered: 'C1', count: 11 }]);
  expect(await run(wrong, { terminology: true })).toEqual([
    { expected: 'Feeling sick', answered: 'Headache', count: 11 },
  ]);
  expect(await run(rows(10, () => 'head pain,C2'))).toEqual([]);
});

test('an id that few rows have is not shown, however often it is the answer', async () => {
  expect(await run(rows(11, () => 'itch,C2'))).toEqual([]);
});

test('where the tables name patients, it is they who are counted', async () => {
  const among = (patients, inTraining) =>
    run(
      rows(12, (row) => `head pain,C2,t${row % patients}`),
      { columns: ',patient_id', patient: (row) => `,p${row % inTraining}` },
    );
  expect(await among(11, 11)).toEqual([{ expected: 'Nausea', answered: 'C1', count: 12 }]);
  expect(await among(10, 11)).toEqual([]);
  expect(await among(11, 10)).toEqual([]);
});
