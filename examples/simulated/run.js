// Simulates claims, runs the experiment beside this file, and puts questions to what it made.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';

const here = (path) => relative('.', join(import.meta.dirname, path));
const command = fileURLToPath(new URL('../../bin/medvec.js', import.meta.url));

function medvec(...words) {
  console.log(`\n$ medvec ${words.map((word) => (word.includes(' ') ? `"${word}"` : word)).join(' ')}`);
  const { status } = spawnSync(process.execPath, [command, ...words], { stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

console.log('The claims and phrases of this example are simulated.');
if (!existsSync(here('data/README.txt'))) medvec('simulate', here('data'));
medvec('run', here('experiment.yaml'));

const vectors = here('runs/experiment/embeddings/default.txt');
for (const system of ['NDC', 'LOINC'])
  medvec('neighbours', vectors, 'type 2 diabetes', '--system', system, '-k', '4');
medvec(
  'normalise',
  here('runs/experiment/normalisers/complaints'),
  'my blood pressure is sky high',
  '-k',
  '2',
);
