import { historiesWithin } from '@medvec/sdk/patients';
import { expect, test } from 'vitest';
import { addParquet, claimsOf, folderOf, long } from '../claims.fixtures.js';

test("in OMOP, what is billed or coded at discharge is known at its visit's end", async () => {
  const { events } = await claimsOf(
    {
      'VISIT_OCCURRENCE.csv': [
        'visit_occurrence_id,visit_start_date,visit_end_date',
        '7,2020-01-01,2020-01-20',
        '8,2020-02-01,',
      ],
      'CONDITION_OCCURRENCE.csv': [
        'person_id,condition_concept_id,condition_start_date,condition_type_concept_id,condition_status_concept_id,visit_occurrence_id',
        ...['1,32810,0,7', '2,32821.0,0,7.0', '3,32823,,7', '4,38000200,0,7', '5,32817,32896,7'].map(dated),
        ...['6,32840,0,7', '7,32810,0,', '8,32810,0,8'].map(dated),
      ],
      'PROCEDURE_OCCURRENCE.csv': [
        'person_id,procedure_concept_id,procedure_date,procedure_type_concept_id,visit_occurrence_id',
        ...['9,32855,7', '10,32833,7'].map(dated),
      ],
    },
    { layout: 'omop', path: '.' },
  );
  const late = [1, 2, 3, 4, 5, 9].map((id) => `1 2020-01-01 OMOP:${id} known 2020-01-20`);
  expect(await events()).toEqual([...late, ...[6, 7, 8, 10].map((id) => `1 2020-01-01 OMOP:${id}`)].sort());
});

function dated(row) {
  return `1,${row.replace(',', ',2020-01-01,')}`;
}

/** The concepts that each row of the task may use. */
async function historiesOf({ source }, task) {
  const all = [];
  for await (const { events } of source.events()) all.push(...events);
  const histories = [];
  for await (const { day, time } of source.patientRows(task, { warn() {}, detail() {} }))
    histories.push(
      historiesWithin({})(all, day, time)[0]
        .map(({ concept }) => concept.split(':')[1])
        .sort()
        .join(' '),
    );
  return histories;
}

test("a MEDS task at noon uses that morning's events, and not the afternoon's or those with no time", async () => {
  const folder = await addParquet(folderOf({}), {
    'data/0.parquet': `SELECT 1 AS subject_id, a::TIMESTAMP AS time, 'LAB//' || b AS code FROM (VALUES
      ('2020-01-04 23:00:00', 'eve'), ('2020-01-05 16:00:00', 'morning'), ('2020-01-05 08:30:00.25', 'morning'),
      ('2020-01-05 12:00:00', 'noon'), ('2020-01-05 12:00:01', 'afternoon'), ('2020-01-05', 'untimed')) AS t(a, b)`,
    'task.parquet': `SELECT 1 AS subject_id, unnest(['2020-01-05 12:00', '2020-01-05', '2020-01-05 20:00'])::TIMESTAMP AS prediction_time`,
  });
  const task = { path: `${folder}/task.parquet`, patient: 'subject_id', date: 'prediction_time' };
  expect(await historiesOf(await claimsOf(folder, { layout: 'meds', path: '.' }), task)).toEqual([
    'eve',
    'eve morning noon',
    'afternoon eve morning noon',
  ]);
});

test('the time that counts is when a row came on record, however it is written', async () => {
  const folder = folderOf({
    'e.csv': [
      'id,day,stored,code',
      '1,1/15/2020 8:00,1/15/2020 9:05 AM,early',
      '1,1/15/2020 8:00,1/15/2020 1:05 pm,late',
      '1,1/14/2020 23:00,2020-01-15T00:10:00Z,overnight',
      '1,1/15/2020 14:00,1/15/2020 8:00,booked',
      '1,1/15/2020 8:00,2020-01-15T09:00:00-05:00,elsewhere',
      '1,1/15/2020 8:00,1/15/2020,untimed',
    ],
    'task.csv': ['id,at', '1,1/15/2020 12:00 PM'],
  });
  const claims = await claimsOf(folder, { tables: [long('X', { knownAt: 'stored', timeOfDay: true })] });
  expect(await historiesOf(claims, { path: `${folder}/task.csv`, patient: 'id', date: 'at' })).toEqual([
    'early overnight',
  ]);
});
