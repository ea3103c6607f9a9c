// Whether `related` names what a drug is for, whether its counts are a plain script's, and how long it takes.

import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { categoryOf, systemOf } from '@medvec/codes';
import { remember } from '@medvec/core';
import { findRelated, shareCounts } from 'medvec';
import { namcs } from '../data-sets.js';
import { halves, meansByHalf } from '../halves.js';
import { runEntrant } from '../harness/entrant.js';
import { ours, peer, type Bench } from '../harness/index.js';
import { simulatedClaims } from '../simulated-claims.js';

interface Job {
  paths: string[];
  patient: string;
  concepts: string[];
  threads: number;
}

interface PlainPair {
  concept: string;
  key: string;
  patients: number;
  before: number;
  after: number;
}

export default async function (bench: Bench) {
  if (bench.wants('Reasons for use')) await nameReasons(bench);
  if (bench.wants('MEPS')) await checkCounts(bench);
  const title = 'Three concepts in simulated claims';
  if (!bench.wants(title)) return;
  const paths = [join((await simulatedClaims(190_000, 2500)).folder, 'claims.csv')];
  const job = { paths, patient: 'patient', concepts: ['ICD9CM:250.00', 'ICD9CM:401.9', 'ICD9CM:428.0'] };
  await bench.compare(title, [
    ours('medvec', import.meta.url, relate, { ...job, threads: bench.threads }),
    peer('pandas', 'related.related', { ...job, out: join(bench.folder, 'plain.json') }),
  ]);
}

async function nameReasons(bench: Bench) {
  const reasons = new Map<string, string[]>();
  for (const [drug, category] of await readCells(
    bench.data('ontologies', 'namcs', 'reasons-for-use.csv'),
    ',',
  ))
    remember(reasons, drug, () => []).push(category);
  const config = { sources: { visits: { ...namcs(bench.data.bind(bench)).source, minPatients: 11 } } };
  const folder = join(bench.folder, 'counts');
  await shareCounts(config, { out: folder, threads: bench.threads });
  const known = (await readCells(join(folder, 'concepts.tsv'), '\t')).map(([key]) => key);
  const drugs = known.filter((key) => systemOf(key) === 'Multum' && reasons.has(key));

  const found = await findRelated(config, drugs, { system: 'ICD9CM', k: 1, threads: bench.threads });
  const row = (name: string, some: typeof found) => ({
    '': `${name} (${some.length})`,
    ...meansByHalf(
      some.map(({ concept }) => concept),
      some.map(({ concept, related }) =>
        Number(related.some(({ key }) => reasons.get(concept)!.includes(categoryOf(key)!))),
      ),
      halves(),
    ),
  });
  bench.table("Reasons for use: the share of NAMCS's drugs whose first diagnosis is one", [
    row('All drugs', found),
    row(
      'Those with an answer',
      found.filter(({ related }) => related.length > 0),
    ),
  ]);
}

async function checkCounts(bench: Bench) {
  const folder = bench.data('events', 'meps');
  const paths = (await readdir(folder)).map((name) => join(folder, name));
  const concepts = ['250', '272', '311', '401', '493', '724'].map((code) => `ICD9CM:${code}`);
  concepts.push(...['E11', 'F41', 'I10', 'M54'].map((code) => `ICD10CM:${code}`));
  const [job, out] = [{ paths, patient: 'person', concepts }, join(bench.folder, 'plain.json')];
  await runEntrant(peer('pandas', 'related.related', { ...job, out }), bench.folder, bench.threads);
  const plain = new Map(
    (JSON.parse(await readFile(out, 'utf8')) as PlainPair[]).map((pair) => [
      `${pair.concept} ${pair.key}`,
      pair,
    ]),
  );
  const pairs = (await relatedIn({ ...job, threads: bench.threads }, 1000)).flatMap(({ concept, related }) =>
    related.map((own) => ({ own, plain: plain.get(`${concept} ${own.key}`)! })),
  );
  const exact = pairs.filter(({ own }) => !own.atLeast);
  const ordered = pairs.filter(({ own }) => own.before !== null);
  bench.table('Counts on MEPS, beside a script in pandas', [
    {
      Pairs: pairs.length,
      Exact: exact.length,
      'With equal patients': exact.filter(({ own, plain }) => own.patients === plain.patients).length,
      'With an order': ordered.length,
      'With equal before and after': ordered.filter(
        ({ own, plain }) => own.before === plain.before && own.after === plain.after,
      ).length,
    },
  ]);
}

function relatedIn({ paths, patient, concepts, threads }: Job, k: number) {
  const table = {
    path: paths,
    patient,
    date: 'date',
    codes: [{ system: { column: 'system' }, columns: 'code' }],
  };
  return findRelated(
    { sources: { claims: { use: 'claims', interval: '1 month', tables: [table] } } },
    concepts,
    { k, threads },
  );
}

export async function relate(job: Job) {
  await relatedIn(job, 10);
}

/** The rows of a table that has no quotes, without its header. */
async function readCells(path: string, delimiter: string): Promise<string[][]> {
  const lines = (await readFile(path, 'utf8')).trim().split(/\r?\n/);
  return lines.slice(1).map((line) => line.split(delimiter));
}
