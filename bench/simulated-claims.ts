import { createHash } from 'node:crypto';
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { simulateClaims, type Simulation } from '@medvec/simulator';
import { patientsAtSize } from './data-sets.js';
import { workFolder } from './harness/python.js';

const simulator = join(import.meta.dirname, '../packages/simulator/src');

/** Simulated claims, which are kept in bench/.work/simulated and used again until the simulator changes. */
export async function simulatedClaims(
  usualPatients: number,
  diseases: number,
): Promise<Simulation & { folder: string }> {
  const patients = patientsAtSize(usualPatients);
  const hash = createHash('sha256');
  for (const name of (await readdir(simulator)).sort()) hash.update(await readFile(join(simulator, name)));
  const folder = join(workFolder, 'simulated', `${patients}-${diseases}-${hash.digest('hex').slice(0, 8)}`);
  const totals = join(folder, 'totals.json');
  const kept = await readFile(totals, 'utf8').catch(() => undefined);
  const simulation = kept
    ? (JSON.parse(kept) as Simulation)
    : await simulateClaims(folder, { patients, diseases });
  await writeFile(totals, JSON.stringify(simulation));
  return { ...simulation, folder };
}
