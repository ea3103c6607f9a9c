import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Random } from '@medvec/core';
import { runExperiment } from 'medvec';
import { ours, timed, type Bench } from '../harness/index.js';
import { readMedic } from './phrases-scale.js';

const size = { names: 90_000, preferred: 27_000, organClasses: 27, examples: 4000 };
const code = (level: number, number: number) => 19_000_000 + 100_000 * level + number;

/** A whole run on a simulated release of MedDRA's size and layout. Its names are MEDIC's, and some of those twice. */
export default async function (bench: Bench) {
  const medic = await readMedic(bench.data('texts', 'ncbi-disease', 'medic-2012.tsv.gz'));
  const known = [...new Set(medic.map(({ phrase }) => phrase.replaceAll('$', '')))];
  const names = Array.from(
    { length: size.names },
    (_, at) => known[at] ?? `${known[at % known.length]} aggravated`,
  );
  const preferredOf = (at: number) => Math.floor((at * size.preferred) / size.names);
  const firsts = [...names.keys()].filter((at) => preferredOf(at) !== preferredOf(at - 1));
  const organClass = (at: number) => code(3, at % size.organClasses);
  const random = new Random('examples');
  const examples = Array.from({ length: size.examples }, () => 50 * random.below(size.names / 50));
  const files = {
    'llt.asc': names.map((name, at) =>
      [code(0, at), name, code(0, firsts[preferredOf(at)]), '$$$$$', 'Y$$'].join('$'),
    ),
    'pt.asc': firsts.map((at) => [code(0, at), names[at], '', organClass(at), '$$$$$$$'].join('$')),
    'mdhier.asc': firsts.map((at) =>
      [
        code(0, at),
        code(1, at),
        code(2, at),
        organClass(at),
        names[at],
        'H$G',
        organClass(at),
        'S$',
        organClass(at),
        'Y$',
      ].join('$'),
    ),
    'train.tsv': ['concept\tphrase', ...examples.map((at) => `${code(0, at)}\tbad ${names[at]}`)],
  };
  for (const [name, lines] of Object.entries(files))
    await writeFile(join(bench.folder, name), `${lines.join('\r\n')}\r\n`);
  await bench.compare(
    'A simulated MedDRA of 90,000 names: read, fitted and saved',
    [false, true].map((hasExamples) =>
      ours(hasExamples ? 'With 4,000 examples' : 'Alone', import.meta.url, fit, {
        folder: bench.folder,
        hasExamples,
      }),
    ),
    { rounds: 1 },
  );
}

export async function fit({ folder, hasExamples }: { folder: string; hasExamples: boolean }) {
  const [terminology, train] = ['llt.asc', 'train.tsv'].map((name) => ({ path: join(folder, name) }));
  const config = { normalisers: { events: { terminology, ...(hasExamples && { train }) } } };
  const { seconds, cpuSeconds } = await timed(() =>
    runExperiment(config, { out: join(folder, `run-${hasExamples}`) }),
  );
  return { seconds, cpuSeconds };
}
