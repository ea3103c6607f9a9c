import { countOf, formatCount, InputError, isInputError } from '@medvec/core';
import type { ConceptSpace, Neighbour } from '@medvec/vectors';
import { Option, type Command } from 'commander';
import { loadEmbedding } from '../embedding-files.js';
import type { Terminal } from './terminal.js';
import { formatTable, oneLine } from './text.js';

export interface VectorFlags {
  codes?: string;
  labels?: string[];
}

/** Reads an option that may be given several times. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function systemOption(): Option {
  return new Option('--system <name>', 'list only concepts of this code system; may be repeated').argParser(
    collect,
  );
}

/** Adds the options of every command that loads vectors. */
export function withVectorOptions(command: Command): Command {
  return command
    .option('--codes <system>', "the code system of the vectors' keys, where they are bare codes")
    .option(
      '--labels <[system=]file>',
      'a table of codes and labels, or MRCONSO.RRF; may be repeated',
      collect,
    );
}

export function loadVectors(path: string, { codes, labels = [] }: VectorFlags, { controls }: Terminal) {
  return loadEmbedding(path, { ...controls, system: codes, labels: labels.map(fileWithSystem) }).catch(
    adviseOnSystem,
  );
}

/** The readers speak of the option `system`, which here is a part of the argument. */
export function adviseOnSystem(error: unknown): never {
  if (!isInputError(error) || error.option?.at(-1) !== 'system') throw error;
  const advice =
    'Give the system of a table before its name, as in ICD9CM=FILE, and that of vectors with --codes.';
  throw new InputError(`${error.message}\n${advice}`, { cause: error });
}

/** `ICD9CM=labels.csv`, or just `labels.csv`. */
export function fileWithSystem(text: string): { path: string; system?: string } {
  const [, system, path = text] = /^([\w-]+)=(.+)$/.exec(text) ?? [];
  return { path, system };
}

export function formatNeighbours(neighbours: readonly Neighbour[]): string {
  const groups = [...new Set(neighbours.map(({ group }) => group))];
  const hasPatients = neighbours.some(({ patients }) => patients !== undefined);
  const tableOf = (own: Neighbour[]) =>
    formatTable(
      ['Similarity', 'Concept', ...(hasPatients ? ['Patients'] : []), 'Label'],
      own.map(({ similarity, key, patients, label }) => [
        similarity.toFixed(4),
        key,
        ...(hasPatients ? [patients === undefined ? '' : formatCount(patients)] : []),
        label ?? '',
      ]),
    );
  if (groups.length === 0) return 'There are none.';
  return groups
    .map((name) => (name ? `${name}\n` : '') + tableOf(neighbours.filter(({ group }) => group === name)))
    .join('\n\n');
}

/** `ICD9CM:250.00 (Diabetes mellitus)`. */
export function named(key: string, labels: ReadonlyMap<string, string> | undefined): string {
  return oneLine(labels?.has(key) ? `${key} (${labels.get(key)})` : key);
}

/** Why a concept whose vector is zero has no neighbours. */
export function describeLackOfEvidence(key: string, { labels, patients }: ConceptSpace): string {
  const among = patients?.has(key) ? `, with ${countOf(patients.get(key)!, 'patient')},` : '';
  return (
    `${named(key, labels)}${among} has too little evidence to have neighbours, so its vector is zero. ` +
    'More records, a broader code or the trainer `informed` may place it.'
  );
}
