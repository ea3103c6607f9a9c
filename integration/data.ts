import { join, resolve } from 'node:path';

/** A path inside the folder of public data sets. */
export function data(...parts) {
  if (!process.env.MEDVEC_DATA) {
    throw new Error('Set MEDVEC_DATA to the folder of public data sets (see docs/public-data.md).');
  }
  return join(resolve(process.env.MEDVEC_DATA), ...parts);
}
