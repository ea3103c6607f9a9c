import { basename } from 'node:path';
import { isInputError, type Tables } from '@medvec/sdk';
import { columnWords, fold, remember } from '@medvec/sdk/unstable';
import { listFiles } from '../layouts/data-files.js';
import { looksLikeId } from './file-patterns.js';
import { kindOf } from './guess-system.js';
import { guessTable, patientsIn, type TableGuess } from './guess-table.js';
import { poolSamples, sampleFile, type Sample } from './sample.js';

/** Files that have the same columns. Those that are personal hold one patient each, and may be named after them. */
export type Group = TableGuess & { files: string[]; isPersonal: boolean };

export async function groupFiles(tables: Tables, path: string) {
  const unreadable = new Map<string, string>();
  const pools = new Map<string, { sample?: Sample; files: string[]; isPersonal: boolean }>();
  for (const file of listFiles(path).readable) {
    try {
      const sample = await sampleFile(tables, file);
      // One patient's few rows say too little, so such files are judged together.
      const patients = new Set(patientsIn(sample.columns)?.filled);
      const isOnePatient = patients.size === 1 || (patients.size === 0 && !guessTable(sample).labels);
      const key = isOnePatient
        ? JSON.stringify([namesOf(sample), kindOf(columnWords(basename(file)))])
        : file;
      const pool = remember(pools, key, () => ({ files: [], isPersonal: false }));
      pool.sample = pool.sample ? poolSamples(pool.sample, sample) : sample;
      pool.files.push(file);
      const isNamed =
        looksLikeId(basename(file)) || [...patients].some((id) => id.length > 2 && file.includes(id));
      pool.isPersonal ||= isOnePatient && (pool.files.length > 1 || isNamed);
    } catch (error) {
      if (!isInputError(error)) throw error;
      unreadable.set(file, error.message);
    }
  }

  const hasPersonalFiles = [...pools.values()].some(({ isPersonal }) => isPersonal);
  const groups = new Map<string, Group>();
  for (const [name, { sample, files }] of pools) {
    const guess = guessTable(sample!);
    // Diagnoses and procedures may come in files of the same columns, and a file may have no rows.
    const key = JSON.stringify([namesOf(sample!), guess.date, guess.codes.map(({ guess }) => guess)]);
    const group = remember(groups, key, () => ({ ...guess, files: [], isPersonal: false }));
    group.files = group.files.concat(files);
    group.isPersonal ||= hasPersonalFiles && name !== files[0];
  }
  return { groups: [...groups.values()], unreadable };
}

const namesOf = ({ header }: Sample) => header.columns.map(fold);
