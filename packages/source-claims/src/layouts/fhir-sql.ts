import { quoteText } from '@medvec/tables';
import type { EventKind } from '../options.js';
import { codeSystemUris } from './code-system-uris.js';

/** Where a type of resource keeps what we read. Of a list of elements, the first that is there is taken. */
export interface Resource {
  kind: EventKind;
  /** A CodeableConcept. */
  concept: string;
  date: readonly string[];
  knownAt?: readonly string[];
  status?: readonly string[];
  patient?: string;
  encounter?: string;
  /** A flag that turns the resource into its opposite. */
  unless?: string;
  /** A resource that it refers to, whose elements are named `joined.`. */
  joins?: 'Encounter' | 'Medication';
}

/** SQL for a row a coding, with `type`, `patient`, `encounter`, `date`, `known`, `status`, `system`, `code` and `display`. */
export function flatten(resource: Resource, isJoined: boolean): string {
  const {
    kind,
    patient = 'subject',
    encounter = 'encounter',
    status = ['status'],
    knownAt,
    unless,
    joins,
  } = resource;
  const elements = new Elements(isJoined);
  const first = (paths: readonly string[]) => elements.first(paths);
  const idIn = (element: string, type: string) =>
    `regexp_extract(${first([`${element}.reference`])}, '(?:${type}/|^urn:uuid:)([^/]+)', 1)`;

  const columns = {
    type: first(['resourceType']),
    patient: idIn(patient, 'Patient'),
    encounter: idIn(encounter, 'Encounter'),
    date: first(resource.date),
    ...(knownAt && { known: first(knownAt) }),
    status: unless ? `if(${first([unless])} = 'true', 'not-done', ${first(status)})` : first(status),
    ...(kind === 'labs' && {
      laboratory: `list_contains(${first(['category[*].coding[*].code'])}, 'laboratory')`,
      interpretation: `nullif(${first(['interpretation[0].coding[0].code'])}, 'N')`,
    }),
  };
  const codings = [first([`${resource.concept}.coding`])];
  if (joins === 'Medication') {
    const [contained, reference] = [first(['contained[*]']), first(['medicationReference.reference'])];
    codings.push(
      first(['joined.code.coding']),
      `json_extract_string(list_filter(${contained}, lambda one: '#' || json_extract_string(one, '$.id') = ${reference})[1], '$.code.coding')`,
    );
  }
  const key = joins === 'Medication' ? idIn('medicationReference', joins) : columns.encounter;
  const names = Object.keys(columns).join(', ');
  const selected = Object.entries(columns).map(([name, value]) => `${value} AS ${name}`);
  const uris = Object.keys(codeSystemUris[kind]).map(quoteText).join(', ');
  const systems = Object.values(codeSystemUris[kind]).map(quoteText).join(', ');
  // Codings are translations of each other, so only those of the preferred system are taken.
  return `WITH resources AS (
  SELECT ${selected.join(',\n    ')},
    from_json(coalesce(${codings.join(', ')}), '[{"system": "VARCHAR", "code": "VARCHAR", "display": "VARCHAR"}]') AS codings,
    [${uris}] AS uris
  FROM ${elements.from(key)}
), ranked AS (
  SELECT *, list_min(list_transform(codings, lambda one: list_position(uris, one.system))) AS place,
    coalesce(uris[place], list_min(list_transform(codings, lambda one: one.system))) AS uri,
    list_filter(codings, lambda one: one.system IS NOT DISTINCT FROM uri) AS chosen
  FROM resources
)
SELECT ${names},
  coalesce([${systems}][place], replace(regexp_replace(uri, '^(https?://|urn:)', ''), ':', '-')) AS system,
  unnest(if(len(chosen) > 0, chosen, [NULL])).code AS code,
  unnest(if(len(chosen) > 0, chosen, [NULL])).display AS display
FROM ranked`;
}

/** Writes SQL for elements, and remembers them: a file has no column for an element that all its resources lack. */
class Elements {
  private readonly used = { data: new Set<string>(), joined: new Set(['id']) };

  constructor(private readonly isJoined: boolean) {}

  first(paths: readonly string[]): string {
    const values = paths.flatMap((path) => {
      const [, joined, element, rest] = /^(joined\.)?(\w+)(.*)$/.exec(path)!;
      if (joined && !this.isJoined) return [];
      const table = joined ? 'joined' : 'data';
      this.used[table].add(element);
      return rest ? `json_extract_string(${table}.${element}, '$${rest}')` : `${table}.${element}`;
    });
    return values.length > 1 ? `coalesce(${values.join(', ')})` : (values[0] ?? 'NULL');
  }

  from(key: string): string {
    const padded = (table: 'data' | 'joined') => {
      const columns = [...this.used[table]].map((element) => `NULL::VARCHAR AS ${element}`);
      return `(FROM ${table} UNION ALL BY NAME SELECT ${columns.join(', ')} WHERE false) AS ${table}`;
    };
    return this.isJoined
      ? `${padded('data')}\n  LEFT JOIN ${padded('joined')} ON joined.id = ${key}`
      : padded('data');
  }
}
