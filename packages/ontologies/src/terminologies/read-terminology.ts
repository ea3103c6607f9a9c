import { InputError } from '@medvec/core';
import { isOboFile } from '../obo.js';
import type { ReadingServices } from '../services.js';
import { isUmlsFile } from '../umls.js';
import { isAthenaFile, readAthenaTerminology } from './athena-terminology.js';
import { isMeddraFile, readMeddraTerminology } from './meddra-terminology.js';
import { readOboTerminology } from './obo-terminology.js';
import { isOrderFile, readOrderFileTerminology } from './order-file-terminology.js';
import { isRf2File } from './rf2-release.js';
import { readSnomedTerminology } from './snomed-terminology.js';
import type { Terminology, TerminologyFile } from './terminology.js';
import { readUmlsTerminology } from './umls-terminology.js';

const filters = ['branch', 'domain', 'source', 'language'] as const;

/** Reads a terminology as its publisher lays it out. Undefined for any other file. */
export async function readTerminology(
  file: TerminologyFile,
  services: ReadingServices,
): Promise<Terminology | undefined> {
  const read = await readerOf(file.path, services);
  const given = filters.filter((filter) => file[filter] !== undefined);
  if (!read) {
    if (given.length === 0) return undefined;
    throw new InputError(
      `\`${given[0]}\` narrows a terminology as it is published, such as an OBO file, MedDRA's llt.asc or MRCONSO.RRF, and ${file.path} is none of them.`,
      { option: [given[0]] },
    );
  }
  const terminology = await read(file, services);
  if (terminology.terms.length > 0) return terminology;
  const narrowed = given.length > 0 ? ` with this ${given.join(' and ')}` : '';
  throw new InputError(`${file.path} has no current name${narrowed}.`, { option: [given[0] ?? 'path'] });
}

async function readerOf(path: string, { tables }: ReadingServices) {
  if (await isOboFile(path)) return readOboTerminology;
  if (await isUmlsFile(path)) return readUmlsTerminology;
  if (await isMeddraFile(path)) return readMeddraTerminology;
  if (await isRf2File(path)) return readSnomedTerminology;
  if (await isOrderFile(path)) return readOrderFileTerminology;
  return (await isAthenaFile(path, tables)) ? readAthenaTerminology : undefined;
}
