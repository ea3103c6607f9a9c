import { statSync } from 'node:fs';
import { InputError, type Tables } from '@medvec/sdk';
import { listFiles, type Listing } from './data-files.js';
import type {
  ClaimsOptions,
  EventKind,
  LabelsOptions,
  LayoutName,
  PeopleOptions,
  TableOptions,
} from '../options/options.js';
import { mentions } from './file-names.js';
import { layouts } from './index.js';
import type { Choices, Contents, Found, Layout, LayoutTable } from './layout.js';

/** The ordinary `tables` and `labels` that a layout stands for, given the files that are at `path`. */
export async function expandLayout(
  name: LayoutName,
  path: string,
  choices: Choices,
  reader: Tables,
  listing = listFiles(path),
): Promise<{
  tables: TableOptions[];
  labels: LabelsOptions[];
  people: PeopleOptions[];
  holdOut?: ClaimsOptions['holdOut'];
}> {
  const layout = layouts[name];
  const found = await layout.find(listing.readable, path);
  const contents = await layout.contents(found, choices, reader);
  const isIncluded = ({ kind }: { kind?: EventKind }) => !kind || (choices.include?.includes(kind) ?? true);
  const tables = contents.tables
    .map((table) => ({ ...table, codes: table.codes.filter(isIncluded).map(withoutKind) }))
    .filter(({ codes }) => codes.length > 0);
  const labels = contents.labels.filter(isIncluded).map(withoutKind);
  refuseUnusable({ tables, labels }, found, listing);
  requireKinds(layout, contents.tables, found, path, choices);

  const locate = <Entry extends Pick<LayoutTable, 'name' | 'join' | 'visit'>>({
    name: table,
    join,
    visit,
    ...options
  }: Entry) => {
    if (join && !found.has(join.name))
      throw fault(`The table ${table} takes its dates from ${join.name}, which is missing.`);
    return {
      path,
      part: `${name}/${table}`,
      ...(join && { join: { path, part: `${name}/${join.name}`, on: join.on, optional: join.optional } }),
      ...(visit && { visit: { path, part: `${name}/${visit}` } }),
      ...options,
    };
  };
  const withBag = ({ encounter, ...table }: LayoutTable) => {
    if (choices.interval !== 'encounter') return table;
    if (!encounter) throw new InputError(`${layout.title} has no encounters.`, { option: ['interval'] });
    return { ...table, bag: encounter };
  };
  const isThere = (table: { name: string }) => found.has(table.name);
  return {
    tables: tables.filter(isThere).map(withBag).map(locate),
    labels: labels.filter(isThere).map(locate),
    people: (contents.people ?? []).filter(isThere).map(locate),
    holdOut: contents.holdOut && locate(contents.holdOut),
  };
}

/** A table that is there must not be passed over. An empty part beside others is only a part with no rows. */
function refuseUnusable({ tables, labels }: Contents, found: Found, { readable, unreadable }: Listing): void {
  const taken = new Set([...found.values()].flat());
  for (const { name } of [...tables, ...labels]) {
    for (const file of unreadable.filter((file) => mentions(file, name))) {
      if (statSync(file).size > 0)
        throw fault(`${file} cannot be read. Unpack it, or save it as CSV or Parquet.`);
      if (!found.has(name)) throw fault(`${file} is empty. Export it again, or remove it.`);
    }
  }
  for (const { name } of tables.filter(({ name }) => !found.has(name))) {
    const file = readable.find((file) => !taken.has(file) && mentions(file, name));
    if (file === undefined) continue;
    throw fault(
      `${file} is not read as the table ${name}. Give it the layout's name and format, or move it away from \`path\`.`,
    );
  }
}

function requireKinds(layout: Layout, tables: LayoutTable[], found: Found, path: string, choices: Choices) {
  const present = tables.filter((table) => found.has(table.name));
  if (present.length === 0)
    throw fault(`${path} holds no events of ${layout.title}. Expected ${layout.expects}.`);
  for (const [index, wanted] of (choices.include ?? []).entries()) {
    const holds = ({ codes }: LayoutTable) => codes.some(({ kind = wanted }) => kind === wanted);
    if (present.some(holds)) continue;
    const names = tables.filter(holds).map((table) => table.name);
    const reason =
      names.length > 0
        ? `${path} has no table of ${wanted} (${names.join(', ')})`
        : `${layout.title} has no ${wanted}`;
    throw new InputError(`${reason}.`, { option: ['include', index] });
  }
}

function fault(message: string): InputError {
  return new InputError(message, { option: ['path'] });
}

function withoutKind<Options>(options: Options & { kind?: EventKind }): Options {
  const copy = { ...options };
  delete copy.kind;
  return copy;
}
