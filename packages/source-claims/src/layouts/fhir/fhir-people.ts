import type { Value } from '@medvec/sdk/tables';
import type { LayoutPeople } from '../layout.js';
import { textAt, type Entry } from './fhir-files.js';
import { follow } from './fhir-rows.js';

export const peopleTables: LayoutPeople[] = [
  { name: 'Patient', patient: 'patient', birth: 'birth', sex: 'sex', death: 'death' },
  { name: 'Coverage', patient: 'patient', start: 'start', end: 'end' },
];

export const peopleColumns = {
  type: 'VARCHAR',
  patient: 'VARCHAR',
  birth: 'VARCHAR',
  sex: 'VARCHAR',
  death: 'VARCHAR',
  start: 'VARCHAR',
  end: 'VARCHAR',
} as const;

/** The row of a Patient, or of a Coverage that was in force. */
export function personRow(entry: Entry): Value[] | undefined {
  const text = (path: string) => textAt(entry.resource, path) ?? null;
  const type = entry.resource.resourceType;
  if (type === 'Patient') {
    // A Patient with no id is known by its address in the Bundle.
    const url = () => [...(entry.bundle ?? [])].find(([, resource]) => resource === entry.resource)?.[0];
    const id = text('id') ?? url()?.replace(/^.*[/:]/, '') ?? null;
    return [type, id, text('birthDate'), text('gender'), text('deceasedDateTime'), null, null];
  }
  if (type !== 'Coverage' || !text('period.start')) return undefined;
  const [status, end] = [text('status'), text('period.end')];
  if (status !== 'active' && !(status === 'cancelled' && end)) return undefined;
  return [
    type,
    follow(entry, 'Patient', 'beneficiary').id ?? null,
    null,
    null,
    null,
    text('period.start'),
    end,
  ];
}
