import { InputError, type Graph, type Vocabulary } from '@medvec/sdk';
import { buildGraph, spillPairs, type PairFile } from '@medvec/sdk/graphs';
import type { Row, Table } from '@medvec/sdk/tables';
import { compareText } from '@medvec/sdk/unstable';
import type { CountsServices } from './services.js';

/** A table with its columns for two concepts and their count. */
export interface EdgeTable {
  table: Table;
  columns: string[];
}

/** A concept as the edges write it. */
export interface Node {
  name: string;
  /** The cells that hold it. */
  cells: number;
}

/** Edges that have been read and checked. They wait in a scratch file until their concepts are known. */
export interface SurveyedEdges {
  parts: (EdgeTable & { rows: number })[];
  /** By the first file that has them, and then by name. */
  nodes: Node[];
  /** Its concepts are positions in `names`. */
  file: PairFile;
  names: string[];
}

/** The ways to write a count, as bits. */
const forms = { whole: 1, grouped: 2, fraction: 4 };

/** The one pass over the edges, which finds their concepts and refuses any row that is not a count. */
export async function surveyEdges(tables: EdgeTable[], services: CountsServices): Promise<SurveyedEdges> {
  const reader = new EdgeReader();
  const parts = tables.map((edges) => ({ ...edges, rows: 0 }));
  let names: string[] = [];
  async function* batches() {
    let done = 0;
    for (const part of parts) {
      reader.forms = 0;
      for await (const { columns, texts } of part.table.numbered(part.columns)) {
        yield reader.read(columns, texts) ?? (await refuseFaultyRow(part));
        part.rows += columns[0].length;
        services.progress('Reading counts', (done += columns[0].length));
      }
      names = names.concat([...reader.places.keys()].slice(names.length).sort(compareText));
      if (reader.forms !== (forms.whole | forms.grouped)) continue;
      throw new InputError(
        `${part.table.path} has counts such as 1.250 among whole numbers. If the point marks thousands, remove it. ` +
          'If it is a decimal point, write every count with one.',
      );
    }
  }
  const file = await spillPairs(batches(), services);
  const nodes = names.map((name) => ({ name, cells: reader.cells[reader.places.get(name)!] }));
  return { parts, nodes, file, names: [...reader.places.keys()] };
}

/** Reads each distinct text once as a concept, and once as a count. */
class EdgeReader {
  readonly places = new Map<string, number>();
  readonly cells: number[] = [];
  forms = 0;
  private texts: string[] = [];
  /** By the number of a text. Negative until it has been read, and if it is faulty. */
  private placeOf = new Int32Array(0);
  private countOf = new Float64Array(0);
  private counts = new Float64Array(0);

  /** Turns the concepts' numbers into places, and gives them with the counts. Undefined if a row is faulty. */
  read([a, b, written]: Uint32Array[], texts: string[]) {
    if (texts !== this.texts || texts.length > this.placeOf.length) {
      this.texts = texts;
      this.placeOf = new Int32Array(2 * texts.length).fill(-1);
      this.countOf = new Float64Array(2 * texts.length).fill(-1);
    }
    if (a.length > this.counts.length) this.counts = new Float64Array(a.length);
    const { placeOf, countOf, cells, counts } = this;
    for (let row = 0; row < a.length; row++) {
      const x = placeOf[a[row]] >= 0 ? placeOf[a[row]] : this.readConcept(a[row]);
      const y = placeOf[b[row]] >= 0 ? placeOf[b[row]] : this.readConcept(b[row]);
      const count = countOf[written[row]] >= 0 ? countOf[written[row]] : this.readCount(written[row]);
      if (x < 0 || y < 0 || count < 0) return undefined;
      cells[x]++;
      cells[y]++;
      a[row] = x;
      b[row] = y;
      counts[row] = count;
    }
    return [a, b, counts.subarray(0, a.length)];
  }

  private readConcept(number: number): number {
    const name = this.texts[number];
    if (name === '') return -1;
    if (!this.places.has(name)) this.places.set(name, this.cells.push(0) - 1);
    return (this.placeOf[number] = this.places.get(name)!);
  }

  private readCount(number: number): number {
    const text = this.texts[number];
    const count = numberIn(text);
    if (!text.includes('.')) this.forms |= forms.whole;
    else this.forms |= /^[1-9]\d{0,2}\.\d{3}$/.test(text) ? forms.grouped : forms.fraction;
    return (this.countOf[number] = Number.isFinite(count) ? count : -1);
  }
}

/** Numbered rows have no lines, so a fault is looked for again. */
async function refuseFaultyRow({ table, columns }: EdgeTable): Promise<never> {
  for await (const rows of table.batches(columns)) {
    for (const { cells, line } of rows) {
      if (cells[0] === '' || cells[1] === '')
        throw table.fault(line, 'This row lacks one of its two concepts.');
      readCount(table, line, cells[2]);
    }
  }
  throw new InputError(`${table.path} changed while it was being read.`);
}

function numberIn(cell: string): number {
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(cell.slice(0, 400)) ? Number(cell) : NaN;
}

export function readCount(table: Table, line: number, cell: string): number {
  const count = numberIn(cell);
  if (count < 0)
    throw table.fault(line, `The count ${cell} is negative. Give counts, not scores such as PMI.`);
  if (Number.isFinite(count)) return count;
  throw table.fault(
    line,
    `"${cell.slice(0, 40)}" is not a count. Write a plain number, such as 1250 or 0.5.`,
  );
}

/** The graph of surveyed edges. `ids` gives each name's place in the vocabulary; other names are left out. */
export function loadEdges(
  { parts, file, names }: SurveyedEdges,
  vocabulary: Vocabulary,
  ids: ReadonlyMap<string, number>,
  { scratch, signal }: CountsServices,
): Promise<Graph> {
  return buildGraph(vocabulary, file, {
    scratch,
    signal,
    ids: Int32Array.from(names, (name) => ids.get(name) ?? -1),
    conflict: (a, b) => findConflict(parts, (name) => ids.get(name), a, b),
    compact: true,
  });
}

async function findConflict(
  parts: EdgeTable[],
  idOf: (name: string) => number | undefined,
  a: number,
  b: number,
) {
  let first: (Row & { path: string }) | undefined;
  for (const { table, columns } of parts) {
    for await (const rows of table.batches(columns)) {
      for (const { cells, line } of rows) {
        const [x, y] = [idOf(cells[0]), idOf(cells[1])];
        if (!(x === a && y === b) && !(x === b && y === a)) continue;
        first ??= { cells, line, path: table.path };
        if (Number(cells[2]) === Number(first.cells[2])) continue;
        return table.fault(
          line,
          `${cells[0]} and ${cells[1]} have the count ${cells[2]} here, but ${first.cells[2]} at ` +
            `${first.path}:${first.line}. List a pair once, or both ways with one count.`,
        );
      }
    }
  }
}
