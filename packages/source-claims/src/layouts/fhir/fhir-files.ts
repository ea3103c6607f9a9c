import { InputError } from '@medvec/sdk';
import { readLineBatches, readText } from '@medvec/sdk/tables';
import { messageOf } from '@medvec/sdk/unstable';

/** A Bundle is one JSON value, often on one line. */
const limit = 2 ** 28;

export type Json = Record<string, unknown>;

export interface Entry {
  resource: Json;
  /** The other resources of its Bundle, by their `fullUrl` and by type and id. */
  bundle?: ReadonlyMap<string, Json>;
}

/** The values at a dotted path, through any lists on the way. */
export function valuesAt(value: unknown, path: string): unknown[] {
  let values = [value];
  for (const key of path.split('.')) values = values.flatMap((one) => (one as Json | null)?.[key] ?? []);
  return values;
}

/** The first text at any of these paths. */
export function textAt(value: unknown, ...paths: readonly string[]): string | undefined {
  for (const path of paths) {
    const [found] = valuesAt(value, path);
    if (typeof found === 'number' || (typeof found === 'string' && found.trim())) return String(found).trim();
  }
  return undefined;
}

/** The types of resource that a file mentions. Searching its text is several times faster than parsing it. */
export async function typesIn(file: string): Promise<Set<string>> {
  const types = new Set<string>();
  for await (const lines of readLineBatches(file, { limit })) {
    for (const [, type] of lines.join('').matchAll(/"resourceType"\s*:\s*"([^"]{0,100})"/g)) types.add(type);
  }
  return types;
}

/** The JSON values of a file that has one a line, or one in all. */
export async function* valuesIn(file: string): AsyncGenerator<[value: unknown, place: string]> {
  let [count, isFirst] = [0, true];
  for await (const lines of readLineBatches(file, { limit })) {
    for (const line of lines) {
      const place = `${file}:${++count}`;
      if (!line.trim()) continue;
      if (isFirst && !/\}\s*$/.test(line)) {
        yield [parse(await readText(file, { limit }), file), file];
        return;
      }
      isFirst = false;
      yield [parse(line, place), place];
    }
  }
}

function parse(text: string, place: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new InputError(`${place} cannot be read as JSON. It may have been cut short. ${messageOf(cause)}`, {
      cause,
    });
  }
}

/** The resources of a value, with those of Bundles taken out of them. */
export function* entriesOf(value: unknown, place: string, bundle?: Entry['bundle']): Generator<Entry> {
  for (const resource of [value].flat() as Json[]) {
    const type = textAt(resource, 'resourceType');
    if (!type) throw new InputError(`${place} holds a value with no resourceType among FHIR resources.`);
    if (type !== 'Bundle') {
      yield { resource, bundle };
      continue;
    }
    const entries = valuesAt(resource, 'entry').filter((entry) => valuesAt(entry, 'resource').length > 0);
    const named = new Map<string, Json>();
    for (const entry of entries as { resource: Json }[]) {
      const [url, id] = [textAt(entry, 'fullUrl'), textAt(entry, 'resource.id')];
      if (url) named.set(url, entry.resource);
      if (id) named.set(`${textAt(entry, 'resource.resourceType')}/${id}`, entry.resource);
    }
    yield* entriesOf(
      entries.flatMap((entry) => valuesAt(entry, 'resource')),
      place,
      named,
    );
  }
}
