import type { Value } from '@medvec/sdk/tables';
import { eventKinds, type EventKind } from '../../options/options.js';
import { codeSystemUris, usualSystems } from '../code-system-uris.js';
import { textAt, valuesAt, type Entry, type Json } from './fhir-files.js';
import { didNotHappen, ofEncounter, resourceTypes, type ResourceType } from './fhir-resources.js';
import { interpretationOf, isNoValue, wasNotPerformed } from './hl7-codes.js';

/**
 * A row for each coding of a resource. `encounter` and `medication` are ids. `date` and `known` give way to the
 * Encounter's period where they are empty, and the `fallback` comes after that. `preference` is empty for a local system.
 */
export const rowColumns = {
  resource: 'DOUBLE',
  type: 'VARCHAR',
  kind: 'VARCHAR',
  patient: 'VARCHAR',
  encounter: 'VARCHAR',
  medication: 'VARCHAR',
  date: 'VARCHAR',
  known: 'VARCHAR',
  fallback: 'VARCHAR',
  status: 'VARCHAR',
  category: 'VARCHAR',
  interpretation: 'VARCHAR',
  system: 'VARCHAR',
  preference: 'INTEGER',
  code: 'VARCHAR',
  display: 'VARCHAR',
} as const;

type Row = Partial<Record<keyof typeof rowColumns, Value>>;

const names = Object.keys(rowColumns) as (keyof Row)[];
const systems = new Map(eventKinds.map((kind) => [kind, codeSystemUris(kind)]));

/** `number` tells the resource from all others. */
export function rowsOf(entry: Entry, number: number): Value[][] {
  const type = textAt(entry.resource, 'resourceType')!;
  const { row, codings } = describe(entry, type);
  [row.resource, row.type] = [number, type];
  return codings.map((coding) => names.map((name) => coding[name] ?? row[name] ?? null));
}

/** A resource has a row for each of its `codings`, and all of them have the cells of `row`. */
interface Description {
  row: Row;
  codings: Row[];
}

function describe(entry: Entry, type: string): Description {
  const { resource } = entry;
  const id = textAt(resource, 'id');
  if (type === 'Encounter') {
    const [date, known] = [textAt(resource, 'period.start'), textAt(resource, 'period.end')];
    return { row: { encounter: id, date, known }, codings: [{}] };
  }
  if (type === 'Medication')
    return { row: { medication: id }, codings: codingsOf(resource, 'code', 'drugs') };
  return Object.hasOwn(resourceTypes, type)
    ? describeEvent(entry, resourceTypes[type])
    : { row: {}, codings: [] };
}

function describeEvent(entry: Entry, { kind, concept, date, knownAt = date }: ResourceType): Description {
  const { resource } = entry;
  const encounter = follow(entry, 'Encounter', 'encounter', 'context');
  const medication = follow(entry, 'Medication', 'medicationReference');
  const [own, later] = [0, 1].map((side) => (paths: readonly string[]) => {
    const at = paths.includes(ofEncounter) ? paths.indexOf(ofEncounter) : paths.length;
    return textAt(resource, ...(side === 0 ? paths.slice(0, at) : paths.slice(at + 1)));
  });
  const period = date.includes(ofEncounter) ? encounter.target?.period : undefined;
  const event: Row = {
    kind,
    patient: follow(entry, 'Patient', 'subject', 'patient').id,
    encounter: encounter.id,
    date: own(date) ?? textAt(period, 'start'),
    known: own(knownAt) ?? textAt(period, 'end'),
    fallback: later(date),
    status: statusOf(resource),
    category: valuesAt(resource, 'category.coding.code').some(
      (code) => code === 'laboratory' || code === 'LAB',
    )
      ? 'laboratory'
      : undefined,
    interpretation: interpretationOf(resource),
  };
  const codings = [...codingsOf(resource, concept, kind), ...codingsOf(medication.target, 'code', kind)];
  const uncoded = { medication: medication.target ? undefined : medication.id };
  return { row: event, codings: codings.length > 0 ? codings : [uncoded] };
}

function statusOf(resource: Json): string | undefined {
  if (resource.doNotPerform === true || resource.intent === 'proposal' || wasNotPerformed(resource))
    return 'not-done';
  const verified = valuesAt(resource, 'verificationStatus.coding.code');
  return didNotHappen.find((status) => verified.includes(status)) ?? textAt(resource, 'status');
}

function codingsOf(resource: Json | undefined, element: string, kind: EventKind): Row[] {
  return valuesAt(resource, `${element}.coding`).flatMap((coding) => {
    const [uri, code] = [textAt(coding, 'system'), textAt(coding, 'code')];
    const known = systems.get(kind)!.get(uri ?? '');
    if (code === undefined || isNoValue(coding, known)) return [];
    const system = known ?? uri?.replace(/^(https?:\/\/|urn:)/, '').replaceAll(':', '-');
    const place = usualSystems[kind].indexOf(known ?? '');
    const preference = known && (place < 0 ? usualSystems[kind].length : place);
    return { system, preference, code, display: textAt(coding, 'display') };
  });
}

/** The id of what a reference points at, if it is of this type, and the resource itself if it is at hand. */
export function follow(
  { resource, bundle }: Entry,
  type: string,
  ...elements: string[]
): { id?: string; target?: Json } {
  const reference = textAt(resource, ...elements.map((element) => `${element}.reference`));
  if (reference === undefined) return {};
  if (reference.startsWith('#')) {
    const contained = valuesAt(resource, 'contained') as Json[];
    return { target: contained.find((one) => `#${textAt(one, 'id')}` === reference) };
  }
  const target = bundle?.get(reference);
  if (target && target.resourceType !== type) return {};
  const [, named, id] = /(?:(\w+)\/|^urn:(?:uuid|oid):)([^/]+)(?:\/_history\/[^/]+)?$/.exec(reference) ?? [];
  return { id: textAt(target, 'id') ?? ((named ?? type) === type ? id : undefined), target };
}
