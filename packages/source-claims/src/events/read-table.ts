import type { OptionPath } from '@medvec/sdk';
import type { Labels } from '@medvec/sdk/ontologies';
import { sumOf } from '@medvec/sdk/unstable';
import { namesSystems, readCells, type Cell, type Concept } from './code-cells.js';
import { distinctValues } from '../rows/distinct-values.js';
import { nameOf } from '../engines/engine.js';
import { Attrition } from '../rows/attrition.js';
import type { TableOptions } from '../options/options.js';
import type { Reading } from '../rows/check-rows.js';
import { skips } from '../rows/terms.js';
import type { CellValues, Store, StoredRows } from './store.js';

/** These faults spoil other codes unseen. */
const spoilers = [
  'leading zeros dropped',
  'looks like ICD-10',
  'looks like ICD-9',
  'looks like ICD-10-CM',
] as const;

interface CodeReading<Rows extends StoredRows> extends Reading {
  store: Store<Rows>;
  /** The code book, which is opened only for a column that has lost zeros. */
  labels: Labels;
}

export interface CodedRows<Rows> {
  rows: Rows;
  concepts: { field: string; cell: string; concept: Concept; learnt: boolean }[];
  /** The systems that the config names. */
  declared: string[];
  /** The cells whose system is named by the records. */
  recorded: [field: string, cell: string, system: string][];
}

/** What each cell that has a concept stands for. */
export function valuesOf<Rows, Value>(
  tables: CodedRows<Rows>[],
  of: (concept: Concept) => Value[],
): CellValues<Rows, Value>[] {
  return tables.map(({ rows, concepts }) => ({
    rows,
    values: concepts.flatMap(({ field, cell, concept }) =>
      of(concept).map((value): [string, string, Value] => [field, cell, value]),
    ),
  }));
}

/** Reads one of `tables`: its rows, and then each distinct code once. */
export async function readTable<Rows extends StoredRows>(
  table: TableOptions,
  option: OptionPath,
  reading: CodeReading<Rows>,
): Promise<CodedRows<Rows>> {
  const { store } = reading;
  const { isSuspect, ...coded } = await readCodes(await store.read(table, option, reading), reading);
  reading.attrition.finishTable();

  // One file that a spreadsheet has spoilt, or that is of the other ICD revision, would hide among sound ones.
  const { files, joined } = coded.rows.inputs;
  for (const file of isSuspect && files.length > 1 ? files : []) {
    const alone = {
      ...table,
      path: file.header.path,
      part: undefined,
      date: undefined,
      knownAt: undefined,
      timeOfDay: false,
    };
    const quietly = { ...reading, attrition: new Attrition() };
    await readCodes(await store.read(alone, option, quietly, { files: [file], joined }), quietly);
  }
  return coded;
}

async function readCodes<Rows extends StoredRows>(
  rows: Rows,
  { engine, attrition, labels }: CodeReading<Rows>,
) {
  const { table, option, fields, countCells } = rows;
  const byField = new Map(
    fields.map((field) => [
      field.name,
      { ...field, values: [] as (Cell & { field: string; seen: number })[] },
    ]),
  );
  type Group = { field: string; text: string; n: number; seen: number };
  for (const { field, text, n, seen } of await distinctValues<Group>(engine, rows, 'codes', countCells)) {
    const { column, values } = byField.get(field)!;
    values.push({ field, column, text, count: n, seen });
  }

  const coded: CodedRows<Rows> = { rows, concepts: [], declared: [], recorded: [] };
  let isSuspect = false;
  for (const [entry, options] of table.codes.entries()) {
    const own = [...byField.values()].flatMap((field) => (field.entry === entry ? field.values : []));
    const judge = async (cells: Cell[]) => {
      const place = [nameOf(table), [...option, 'codes', entry, 'system']] as const;
      const plain = readCells(cells, options, ...place);
      const padded = [...plain.systems.values()].flatMap((column) => column.padded);
      return padded.length > 0 ? readCells(cells, options, ...place, await labels(padded)) : plain;
    };
    const read = await judge(own);
    // How a code is read may turn on the rest of its column, in which only training's rows may have a say.
    const seenCells = own
      .filter(({ seen }) => seen > 0)
      .map(({ column, text, seen }) => ({ column, text, count: seen }));
    const inTraining = own.every(({ count, seen }) => seen === count) ? read : await judge(seenCells);
    const seenTexts = new Set(seenCells.map(({ text }) => text));
    const filled = attrition.countCodes(read.systems, read.unlisted, options);
    // Some systems have their own way to write "no code", such as NDC 0.
    const empty = sumOf(own.map(({ count }) => count)) - filled;
    if (fields.length === 1 && empty > 0) attrition.leaveOutRows(skips.noCode, empty);
    for (const [system, { leftOut }] of read.systems) {
      isSuspect ||= system.startsWith('ICD') && spoilers.some((problem) => leftOut[problem]);
      if (!namesSystems(options.system)) coded.declared.push(system);
    }
    for (const { field, text, seen } of own) {
      if (read.recorded.has(text)) coded.recorded.push([field, text, read.recorded.get(text)!]);
      const concept = (seenTexts.has(text) ? inTraining : read).concepts.get(text);
      if (concept) coded.concepts.push({ field, cell: text, concept, learnt: seen > 0 });
    }
  }
  return { ...coded, isSuspect };
}
