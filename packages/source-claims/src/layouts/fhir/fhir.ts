import { InputError } from '@medvec/sdk';
import { remember } from '@medvec/sdk/unstable';
import { defaultInterval, plainInterval } from '../../dates/interval.js';
import { typesIn, valuesIn } from './fhir-files.js';
import { flatten } from './fhir-flatten.js';
import { peopleTables } from './fhir-people.js';
import { didNotHappen, resourceTypes } from './fhir-resources.js';
import type { Layout } from '../layout.js';

const system = { column: 'system' };
const typesRead = [...Object.keys(resourceTypes), 'Encounter', 'Medication', 'Patient', 'Coverage', 'Bundle'];

/** A date of only a month or a year will do where it falls within one bag. */
function dateColumn(interval = defaultInterval): string {
  const [count, unit] = plainInterval(interval).split(' ');
  if (unit?.startsWith('day')) return 'date';
  return unit && Number(count) % 12 !== 0 ? 'month' : 'year';
}

/** A misspelt type would pass for one of the many that hold no events. */
function checkSpelling(type: string, file: string): void {
  const meant = typesRead.find((name) => name.toLowerCase() === type.toLowerCase()) ?? type;
  if (type === meant && /^[A-Z][A-Za-z]+$/.test(type)) return;
  throw new InputError(`${file} has the resourceType "${type}", which is not how FHIR spells any.`);
}

export const fhir: Layout = {
  title: 'FHIR R4',
  expects: `NDJSON files or Bundles with ${Object.keys(resourceTypes).join(', ')}`,
  async find(files) {
    const found = new Map<string, string[]>();
    for (const file of files.filter((file) => /\.(ndjson|jsonl?)(\.gz)?$/i.test(file))) {
      const types = await typesIn(file);
      for (const type of types) checkSpelling(type, file);
      // An export's manifest and log are JSON too, but a file that is not may have been meant to hold resources.
      if (types.size === 0) {
        const values = valuesIn(file);
        await values.next();
        await values.return(undefined);
      }
      for (const type of typesRead) if (types.has(type)) remember(found, type, () => []).push(file);
    }
    return found;
  },
  flatten,
  contents: (_, { interval }) => ({
    tables: Object.entries(resourceTypes).map(([name, { kind, unfinished = [] }]) => ({
      name,
      patient: 'patient',
      date: dateColumn(interval),
      knownAt: 'known',
      timeOfDay: true,
      encounter: 'encounter',
      where: [
        { column: 'status', not: [...didNotHappen, ...unfinished] },
        ...(kind === 'labs' ? [{ column: 'category', is: 'laboratory' }] : []),
      ],
      codes: [{ kind, system, columns: 'code', ...(kind === 'labs' && { suffix: 'interpretation' }) }],
    })),
    people: peopleTables,
    labels: Object.entries(resourceTypes).map(([name, { kind }]) => ({
      name,
      kind,
      patient: 'patient',
      system,
      code: 'code',
      label: 'display',
    })),
  }),
};
