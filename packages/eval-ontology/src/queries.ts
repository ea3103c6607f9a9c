import type { Pairs } from '@medvec/sdk/ontologies';
import { compareText, indexKeys } from '@medvec/sdk/unstable';
import { nothingToScore } from './measurement.js';

/** A query and its targets, as rows of an embedding. */
export interface Query {
  row: number;
  targets: number[];
}

export function conceptsOf(pairs: Pairs): Set<string> {
  return new Set([...pairs].flatMap(([query, targets]) => [query, ...targets]));
}

/** The queries that have a target among these keys, in an order that the file's rows cannot change. */
export function queriesAmong(keys: readonly string[], pairs: Pairs): Query[] {
  const rowOf = indexKeys(keys);
  const rowsOf = (some: Iterable<string>) =>
    [...some].sort(compareText).flatMap((key) => rowOf.get(key) ?? []);
  const queries = rowsOf(pairs.keys())
    .map((row) => ({ row, targets: rowsOf(pairs.get(keys[row])!) }))
    .filter(({ targets }) => targets.length > 0);
  if (queries.length === 0) throw nothingToScore(keys, conceptsOf(pairs), 'never both ends of a pair');
  return queries;
}
