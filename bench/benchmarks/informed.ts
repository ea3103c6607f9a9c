// What `cover: labels` gives and costs. The trainer's scores are in quality.ts and applications.ts.

import { join } from 'node:path';
import { runExperiment } from 'medvec';
import { nearestSeen, tenthsOf } from '../absent-codes.js';
import { ccsGroups, nhds } from '../data-sets.js';
import { halves, meansByHalf } from '../halves.js';
import { ours, type Bench } from '../harness/index.js';

export default async function (bench: Bench) {
  await placeAbsentCodes(
    bench,
    'Absent NHDS diagnoses whose nearest seen diagnosis is in their CCS category',
  );
  const input = { path: bench.data('events', 'mimic-iv-demo'), threads: bench.threads };
  await bench.compare('The MIMIC-IV demo with cover: labels', [
    ours('To vectors in memory', import.meta.url, coverMimic, input),
    ours('To a run folder and its report', import.meta.url, coverMimic, { ...input, out: bench.folder }),
  ]);
}

async function placeAbsentCodes(bench: Bench, title: string) {
  if (!bench.wants(title)) return;
  const data = bench.data.bind(bench);
  const { source, labels } = nhds(data);
  const groups = await ccsGroups(data);
  const { embeddings } = await runExperiment(
    { labels, sources: { all: source }, embeddings: { all: { source: 'all' } } },
    { threads: bench.threads },
  );
  const tenths = tenthsOf(embeddings.all, groups);
  const nearest: string[] = [];
  for (const tenth of tenths) nearest.push(...(await nearestSeen(data, bench.folder, tenth, bench.threads)));
  const absent = tenths.flat();
  const hits = absent.map((key, index) => Number(groups.get(key) === groups.get(nearest[index])));
  bench.table(title, [meansByHalf(absent, hits, halves(groups))]);
}

export async function coverMimic({ path, threads, out }: { path: string; threads: number; out?: string }) {
  const { embeddings } = await runExperiment(
    {
      sources: { hospital: { use: 'claims', layout: 'mimic-iv', path } },
      embeddings: { informed: { source: 'hospital', trainer: { use: 'informed', cover: 'labels' } } },
    },
    { threads, out: out && join(out, `run-${process.pid}`) },
  );
  return { Codes: embeddings.informed.keys.length };
}
