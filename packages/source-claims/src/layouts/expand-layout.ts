import { InputError } from '@medvec/core';
import { dataFiles } from '../data-files.js';
import type { EventKind, LabelsOptions, LayoutName, TableOptions } from '../options.js';
import { fhir } from './fhir.js';
import type { Choices, Found, Layout, LayoutTable } from './layout.js';
import { meds } from './meds.js';
import { mimicIii, mimicIv } from './mimic.js';
import { omop } from './omop.js';
import { synpuf } from './synpuf.js';
import { synthea } from './synthea.js';

export const layouts: Record<LayoutName, Layout> = {
  synpuf,
  'mimic-iv': mimicIv,
  'mimic-iii': mimicIii,
  omop,
  meds,
  synthea,
  fhir,
};

/** The ordinary `tables` and `labels` that a layout stands for, given the files that are at `path`. */
export async function expandLayout(
  name: LayoutName,
  path: string,
  choices: Choices,
): Promise<{ tables: TableOptions[]; labels: LabelsOptions[] }> {
  const layout = layouts[name];
  const found = await findTables(layout, path);
  const contents = await layout.contents(found, choices);
  const isIncluded = ({ kind }: { kind?: EventKind }) => !kind || (choices.include?.includes(kind) ?? true);

  const present = contents.tables.filter((table) => found.has(table.name));
  if (present.length === 0) {
    throw new InputError(`${path} holds no events of ${layout.title}. Expected ${layout.expects}.`, {
      option: ['path'],
    });
  }
  for (const [index, wanted] of (choices.include ?? []).entries()) {
    const holds = ({ codes }: LayoutTable) => codes.some(({ kind = wanted }) => kind === wanted);
    if (present.some(holds)) continue;
    const names = contents.tables.filter(holds).map((table) => table.name);
    const reason =
      names.length > 0
        ? `${path} has no table of ${wanted} (${names.join(', ')})`
        : `${layout.title} has no ${wanted}`;
    throw new InputError(`${reason}.`, { option: ['include', index] });
  }
  return {
    tables: present
      .map((table) => ({ ...table, codes: table.codes.filter(isIncluded).map(withoutKind) }))
      .filter(({ codes }) => codes.length > 0)
      .map((table) => withFiles(table, found, layout, choices)),
    labels: contents.labels
      .filter((labels) => isIncluded(labels) && found.has(labels.name))
      .map(({ name, ...labels }) => ({ path: filesFor(name, found), ...withoutKind(labels) })),
  };
}

async function findTables(layout: Layout, path: string): Promise<Found> {
  const found = new Map<string, string[]>();
  const files = dataFiles(path);
  for (const file of files) {
    const name = await layout.tableOf(file, files);
    if (name !== undefined) found.set(name, [...(found.get(name) ?? []), file]);
  }
  return found;
}

function withFiles(
  { name, join, encounter, ...table }: LayoutTable,
  found: Found,
  layout: Layout,
  { byEncounter }: Choices,
): TableOptions {
  if (join && !found.has(join.name)) {
    throw new InputError(`The table ${name} takes its dates from ${join.name}, which is missing.`, {
      option: ['path'],
    });
  }
  if (byEncounter && !encounter)
    throw new InputError(`${layout.title} has no encounters.`, { option: ['interval'] });
  return {
    path: filesFor(name, found),
    ...(join && { join: { path: filesFor(join.name, found), on: join.on, optional: join.optional } }),
    ...table,
    ...(byEncounter && { bag: encounter }),
  };
}

function filesFor(name: string, found: Found): string | string[] {
  const files = found.get(name)!;
  return files.length === 1 ? files[0] : files;
}

function withoutKind<Options>(options: Options & { kind?: EventKind }): Options {
  const copy = { ...options };
  delete copy.kind;
  return copy;
}
