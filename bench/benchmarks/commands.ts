// Whole commands on simulated claims, each a process of its own, beside a script of Python that does the same job.

import { execFileSync } from 'node:child_process';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { formatCount } from '@medvec/core';
import { simulated } from '../data-sets.js';
import { peer, type Bench } from '../harness/index.js';
import { python } from '../harness/python.js';
import { simulatedClaims } from '../simulated-claims.js';

const medvec = [process.execPath, join(import.meta.dirname, '../../bin/medvec.js')];
const script = join(import.meta.dirname, '../peers/commands.py');

export default async function (bench: Bench) {
  // The first is a tenth of the third, and shows how time grows. The last has twice the concepts.
  for (const [patients, diseases, rounds] of [
    [19_000, 2500, 1],
    [95_000, 2500, 3],
    [190_000, 2500, 3],
    [100_000, 5200, 3],
  ])
    await compareCommands(bench, patients, diseases, rounds);
}

async function compareCommands(bench: Bench, patients: number, diseases: number, rounds: number) {
  const { folder, rows } = await simulatedClaims(patients, diseases);
  const title = (job: string) =>
    `${job}, ${formatCount(rows)} simulated rows of ${formatCount(diseases)} diseases`;
  const own = join(bench.folder, String(patients));
  await mkdir(own);
  const at = (name: string) => join(own, name);
  const threads = String(bench.threads);

  const { source } = simulated(folder);
  const [table] = source.tables;
  const experiment = async (name: string, tables: object[]) => {
    const config = { sources: { claims: { ...source, tables } }, embeddings: { all: { source: 'claims' } } };
    await writeFile(at(name), JSON.stringify(config));
    return at(name);
  };
  const csv = await experiment('csv.yaml', [table]);
  const [run, events] = [at('run'), at('events.parquet')];
  const codes = [{ system: { before: ':' }, columns: 'concept' }];
  const parquet = await experiment('events.yaml', [{ ...table, path: events, codes }]);
  const vectors = join(run, 'embeddings/all.txt');

  const whole = (name: string, command: string[], remove?: string) =>
    peer(name, 'processes.run', { command, remove });
  const ours = (name: string, words: string[], out?: string) =>
    whole(name, [...medvec, ...words, ...(out ? ['--out', out] : []), '--threads', threads], out);
  const theirs = (name: string, job: string, ...paths: string[]) =>
    whole(name, [python(), script, job, threads, table.path, ...paths], paths.at(-1));
  /** Makes what later commands read, in case `--only` leaves out the comparison that does. */
  const prepare = (...words: string[]) => execFileSync(medvec[0], [medvec[1], ...words], { stdio: 'ignore' });

  await bench.compare(
    title('CSV to default vectors'),
    [
      ours('medvec run', ['run', csv], run),
      theirs('pyarrow, scipy and randomized_svd', 'vectors', at('peer.txt')),
    ],
    { rounds },
  );
  const [features, others] = [title('Mean vectors to Parquet'), title('Other commands')];
  if (bench.wants(features) || bench.wants(others)) prepare('run', csv, '--out', run);
  await bench.compare(
    features,
    [
      ours('medvec patients', ['patients', csv, '--vectors', vectors], at('features.parquet')),
      theirs('pyarrow and a sparse product', 'patients', vectors, at('peer.parquet')),
    ],
    { rounds },
  );
  await bench.compare(
    title('Events to Parquet'),
    [ours('medvec events', ['events', csv], events), theirs("DuckDB's COPY", 'events', at('peer.parquet'))],
    { rounds },
  );

  if (!bench.wants(others)) return;
  prepare('events', csv, '--out', events);
  prepare('init', folder, '--out', at('first.yaml'));
  await bench.compare(
    others,
    [
      ours('run', ['run', csv], run),
      whole('run, with nothing to do', [...medvec, 'run', csv, '--out', run, '--threads', threads]),
      ours('run, of what init writes', ['run', at('first.yaml')], at('first')),
      ours('check', ['check', csv]),
      ours('check, of what events wrote', ['check', parquet]),
      ours('counts', ['counts', csv], at('counts')),
      ours('similar', ['similar', csv, '--vectors', vectors, '--patient', 'P2']),
    ],
    { rounds: 1 },
  );
}
