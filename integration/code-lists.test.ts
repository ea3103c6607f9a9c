import { createTables } from '@medvec/tables';
import { expandQuery, listTotals, runExperiment, toSql } from 'medvec';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { project } from '../src/experiments.fixtures.js';
import { data } from './data.js';
import { codeBlocks } from './manual.js';

const path = data('events', 'nhds-2010', 'nhds2010.csv.gz');
const table = { path, patient: 'id', codes: [{ system: 'ICD9CM', columns: 'dx??' }] };
const records = { sources: { discharges: { use: 'claims', holdOut: 0.2, tables: [table] } } };
let space;

beforeAll(async () => {
  const labels = [{ path: data('ontologies', 'choi-2016', 'CMS32_DESC_LONG_DX.txt'), system: 'ICD9CM' }];
  const embeddings = { default: { source: 'discharges' } };
  space = (await runExperiment({ ...records, labels, embeddings })).embeddings.default;
});

test("a list's SQL selects as many of NHDS's discharges as its records count", async () => {
  const query = {
    seeds: ['428', '250.x0', '140-172', 'E850-E858', 'opioid'],
    avoid: ['428.1', '162'],
    records,
  };
  const list = await expandQuery(space, query);
  const tables = createTables({ scratch: project().folder, threads: 1 });
  onTestFinished(() => tables.close());
  const [{ selected }] = await tables.query(`
    SELECT count(DISTINCT id) AS selected
    FROM (
      SELECT id, rtrim(cell, '-') AS code
      FROM (UNPIVOT (FROM read_csv('${path}', all_varchar = true)) ON COLUMNS('^dx[0-9]') INTO NAME place VALUE cell)
    )
    WHERE ${toSql(list, { undotted: true })}`);
  expect(listTotals(list)).toMatchObject({ patients: 151_551, selected });
  expect(listTotals(list).unlisted).toBeGreaterThan(0);
});

test("the manual's seeds for type 2 diabetes list no code for type 1", async () => {
  const [{ text }] = codeBlocks('docs/code-lists.md');
  const seeds = text.match(/(?<!--avoid) 250\S*/g);
  const avoid = text.match(/(?<=--avoid )\S+/g);
  const list = await expandQuery(space, { seeds, avoid, k: 100 });
  const labelled = (type) => list.filter(({ label }) => label?.includes(type));
  expect(labelled('type II or unspecified').length).toBeGreaterThan(15);
  expect(labelled('type I [juvenile')).toEqual([]);
});

test('"opioid" proposes the names that say opiates or heroin', async () => {
  const labels = (await expandQuery(space, { seeds: ['opioid'] })).map(({ label }) => label);
  expect(labels).toEqual(
    expect.arrayContaining(['Poisoning by heroin', 'Poisoning by other opiates and related narcotics']),
  );
});
