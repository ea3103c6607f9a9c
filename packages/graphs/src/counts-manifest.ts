import { join } from 'node:path';
import { InputError, isRecord, messageOf, type MaskedTotal } from '@medvec/core';
import { readText } from '@medvec/tables';

/** The files of a counts folder. */
export const countsFiles = { manifest: 'counts.json', concepts: 'concepts.tsv', pairs: 'pairs.tsv' };

/** counts.json: how a folder's counts were made. It is meant to be passed on. */
export interface CountsManifest {
  formatVersion: 1;
  note: string;
  /** What one bin spans, such as `1 month` or `encounter`. */
  interval: string;
  /** What each recoded code became, and `SYSTEM:*` for a system cut to its categories. Left out if nothing was recoded. */
  recoding?: Record<string, string>;
  /** The smallest number of distinct patients in any cell. */
  minPatients: number;
  /** The source's totals, rounded to tens. Null where it cannot tell. */
  patients: number | null;
  bins: number | null;
  /** The patients whom the source holds out, and who are in no count. Left out if there are none. */
  heldOut?: MaskedTotal;
  /** The rows of the two tables. */
  concepts: number;
  pairs: number;
  /** `pairs` counts only those between concepts that were released. */
  leftOut: { concepts: MaskedTotal; pairs: MaskedTotal };
}

export async function readManifest(folder: string): Promise<CountsManifest> {
  const path = join(folder, countsFiles.manifest);
  const text = await readText(path, { limit: 1 << 20 });
  let manifest: Partial<Record<keyof CountsManifest, unknown>> | null;
  try {
    manifest = JSON.parse(text) as typeof manifest;
  } catch (error) {
    throw new InputError(`${path} is not valid JSON (${messageOf(error)}). Ask for the folder again.`);
  }
  if (typeof manifest?.formatVersion === 'number' && manifest.formatVersion !== 1) {
    throw new InputError(
      `${path} has formatVersion ${manifest.formatVersion}, and this medvec reads only 1. Upgrade medvec.`,
    );
  }
  const isCount = (value: unknown) => Number.isSafeInteger(value) && (value as number) >= 0;
  const sound = {
    formatVersion: manifest?.formatVersion === 1,
    interval: typeof manifest?.interval === 'string',
    recoding:
      manifest?.recoding === undefined ||
      (isRecord(manifest.recoding) &&
        Object.values(manifest.recoding).every((own) => typeof own === 'string')),
    concepts: isCount(manifest?.concepts),
    pairs: isCount(manifest?.pairs),
    patients: manifest?.patients === null || isCount(manifest?.patients),
    bins: manifest?.bins === null || isCount(manifest?.bins),
  };
  const [faulty] = Object.entries(sound).find(([, isSound]) => !isSound) ?? [];
  if (faulty)
    throw new InputError(`${path} has no valid "${faulty}", so \`medvec counts\` did not write it.`);
  return manifest as CountsManifest;
}
