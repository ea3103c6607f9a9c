import type { Vocabulary } from '../corpus.js';

/** The error for a rule that a plugin's answer breaks, such as "is not symmetric". */
export type Breach = (rule: string) => Error;

export function breachOf(what: string): Breach {
  return (rule) => new Error(`Its ${what} ${rule}.`);
}

export function checkKeys(keys: unknown, breach: Breach): string[] {
  if (!Array.isArray(keys) || keys.some((key) => typeof key !== 'string' || key === ''))
    throw breach('has keys that are not text');
  if (new Set(keys).size < keys.length) throw breach('has the same key twice');
  return keys as string[];
}

export function checkVocabulary(given: Partial<Vocabulary> | undefined, breach: Breach): Vocabulary {
  const keys = checkKeys(given?.keys, breach);
  const counts = checkAmounts(given?.counts, 'vocabulary.counts', breach);
  if (counts.length !== keys.length) throw breach(`has ${keys.length} keys and ${counts.length} counts`);
  return { keys, counts };
}

/** A plain array will do for a typed one. */
export function checkAmounts(
  given: ArrayLike<number> | undefined,
  name: string,
  breach: Breach,
): Float64Array {
  if (given?.length === undefined) throw breach(`has no "${name}"`);
  const values = given instanceof Float64Array ? given : Float64Array.from(given);
  for (let i = 0; i < values.length; i++)
    if (!(values[i] >= 0 && values[i] < Infinity)) throw breach(`has ${values[i]} among its "${name}"`);
  return values;
}

/** A value that is no whole number of 32 bits becomes the largest, which is out of any range. */
export function checkIndices(
  given: ArrayLike<number> | undefined,
  name: string,
  breach: Breach,
): Uint32Array {
  if (given?.length === undefined) throw breach(`has no "${name}"`);
  return given instanceof Uint32Array
    ? given
    : Uint32Array.from(given, (value) => (value === value >>> 0 ? value : -1));
}

/** Whether these are where `parts` stretches start, and the last ends, in an array of this length. */
export function areOffsets(offsets: Uint32Array, parts: number, length: number): boolean {
  for (let i = 1; i < offsets.length; i++) if (offsets[i] < offsets[i - 1]) return false;
  return offsets.length === parts + 1 && offsets[0] === 0 && offsets[parts] === length;
}
