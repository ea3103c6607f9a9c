import { InputError } from '@medvec/sdk';
import { readLineBatches, readText } from '@medvec/sdk/tables';
import { messageOf, remember } from '@medvec/sdk/unstable';

/** A Bundle is one JSON value, often on one line. */
const limit = 2 ** 28;

export type Json = Record<string, unknown>;

export interface Entry {
  resource: Json;
  /** The other resources of its Bundle, by their `fullUrl` and by type and id. */
  bundle?: ReadonlyMap<string, Json>;
}

const keysOfPaths = new Map<string, string[]>();

/** The values at a dotted path, through any lists on the way. */
export function valuesAt(value: unknown, path: string): unknown[] {
  const values: unknown[] = [];
  collect(
    value,
    remember(keysOfPaths, path, () => path.split('.')),
    0,
    values,
  );
  return values;
}

function collect(value: unknown, keys: string[], depth: number, values: unknown[]): void {
  if (depth === keys.length) return void values.push(value);
  const member = (value as Json | null | undefined)?.[keys[depth]];
  if (Array.isArray(member)) for (const one of member) collect(one, keys, depth + 1, values);
  else if (member != null) collect(member, keys, depth + 1, values);
}

/** The first text at any of these paths. */
export function textAt(value: unknown, ...paths: readonly string[]): string | undefined {
  for (const path of paths) {
    const found = valuesAt(value, path)[0];
    const text = (typeof found === 'number' || typeof found === 'string') && String(found).trim();
    if (text) return text;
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
