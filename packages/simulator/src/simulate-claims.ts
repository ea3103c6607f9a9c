import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { formatCount, InputError, Random, type Progress } from '@medvec/core';
import { writeAtomically } from '@medvec/tables';
import type { Concept } from './concepts.js';
import { days, PatientHistory } from './patient-history.js';
import { createWorld, type World } from './world.js';

export interface SimulationOptions {
  /** 10,000 by default. Each has about 100 rows. */
  patients?: number;
  /** 500 by default. Each brings about four codes, its own among them. */
  diseases?: number;
  seed?: number;
  signal?: AbortSignal;
  progress?: Progress;
}

export interface Simulation {
  patients: number;
  rows: number;
  concepts: number;
}

/** More would use up ICD-9's four-digit procedure codes. */
const mostDiseases = 30_000;
const charactersPerWrite = 1 << 16;

/**
 * Writes simulated claims, and the truth to score them against, into a folder. It replaces claims.csv,
 * labels.csv, groups.csv, types.csv, may-treat.csv and README.txt if they are there.
 */
export async function simulateClaims(folder: string, options: SimulationOptions = {}): Promise<Simulation> {
  const { patients = 10_000, diseases = 500, seed = 1, signal, progress } = options;
  checkCount('patients', patients, 1_000_000_000);
  checkCount('diseases', diseases, mostDiseases);
  const world = createWorld(diseases, new Random(seed, 'world'));
  const write = (name: string, text: string | Iterable<string>) =>
    writeAtomically(join(folder, name), (draft) => writeFile(draft, text, { signal }));

  let rows = 0;
  function* claims() {
    const random = new Random(seed, 'patients');
    const dates = Array.from({ length: days }, (_, day) => `${isoDate(day)},`);
    let text = 'patient,date,system,code\n';
    for (let patient = 1; patient <= patients; patient++) {
      const id = `P${patient},`;
      new PatientHistory(world, random, (day, concept) => {
        text += id + dates[day] + concept.cells;
        rows++;
      }).play();
      if (text.length < charactersPerWrite && patient < patients) continue;
      yield text;
      text = '';
      progress?.('Simulating patients', patient, patients);
    }
  }

  await mkdir(folder, { recursive: true });
  await write('claims.csv', claims());
  for (const [name, table] of Object.entries(truthTables(world))) {
    await write(name, table.map((row) => `${row.join(',')}\n`).join(''));
  }
  await write('README.txt', readme(patients, diseases, seed));
  return { patients, rows, concepts: world.concepts.length };
}

function checkCount(name: string, count: number, most: number): void {
  if (Number.isInteger(count) && count >= 1 && count <= most) return;
  throw new InputError(`${name} must be a whole number from 1 to ${formatCount(most)}, not ${count}.`);
}

function isoDate(day: number): string {
  return new Date(Date.UTC(2012, 0, 1 + day)).toISOString().slice(0, 10);
}

function truthTables({ concepts, diseases }: World): Record<string, string[][]> {
  const column = (name: keyof Concept) => [
    ['concept', name],
    ...concepts.map((each) => [each.key, each[name]]),
  ];
  return {
    'labels.csv': column('label'),
    'types.csv': column('type'),
    'groups.csv': [['concept', 'group'], ...diseases.map(({ diagnosis, group }) => [diagnosis.key, group])],
    'may-treat.csv': [
      ['drug', 'disease'],
      ...diseases.flatMap(({ diagnosis, drugs }) => drugs.map((drug) => [drug.key, diagnosis.key])),
    ],
  };
}

function readme(patients: number, diseases: number, seed: number): string {
  return `Simulated claims, written by medvec (patients ${patients}, diseases ${diseases}, seed ${seed}).

Everything here is simulated. No row comes from a real patient, and none of it is clinical guidance.

claims.csv     patient, date, system, code: a row for each claim
labels.csv     each concept's name
groups.csv     each disease's group
types.csv      each concept's type: Disease, Drug, Procedure or Lab
may-treat.csv  each drug and the diseases that it is meant for

Diseases with real names have their real ICD-9-CM codes. Every other code is made up, including the NDC,
LOINC and procedure codes of concepts with real names. A made-up code is well formed, and may by chance be
a real code that means something else.
`;
}
