import { Dictionary, usualLimits, type DictionaryLimits } from './dictionary.js';
import { copyInto } from './shared-arrays.js';
import type { Workspace } from './workspace.js';

/** One of the cells that make a field. */
export interface CodingStep {
  endsField: boolean;
  /** The time of day in such as 2010-01-31 08:15 is dropped. */
  isDate: boolean;
}

export interface RowSyntax {
  /** Bytes. `quote` is 0 where there is none. */
  delimiter: number;
  quote: number;
  cells: number;
  /** Cells from this one on must be empty. */
  columns: number;
  /** A row that has this name in this cell may be the header again. */
  header?: { cell: number; name: string };
}

/** A line that is not plainly one row, with its line end. `line` counts from 0 at the start of the text. */
export interface OddLine {
  line: number;
  bytes: Buffer;
}

export interface CodingListener {
  /** Some rows, a number for each field, in no fixed order. They last only during the call. */
  rows(numbers: Uint32Array): void;
  /** Comes before the dictionary may forget its new entries. */
  entries(dictionary: Dictionary): Promise<void>;
}

/** For each step, its cell's place in a row, or undefined for one that is always empty. */
export type CellPlaces = readonly (number | undefined)[];
type RowTaker = (numbers: Uint32Array) => void;

/** The most text, and the most rows in columns, that may be given at once. */
export const codingLimits = { lineBytes: 1 << 23, cellBytes: 1 << 25, rows: 2048 } as const;
const stretches = 32;
const shortestStretch = 1 << 16;
/** A task may go past its room for numbers by one group of rows. */
const room = { numbers: 1 << 17, group: 1 << 10, oddLines: 1 << 10 };
const lineFeed = 10;
/** The words of assembly/coded-rows.ts's `Stretch`, and how many it takes. */
const [at, end, out, odd, lines, stretchWords] = [0, 1, 2, 4, 6, 16];

/** Turns rows of text into rows of numbers, on all threads. See assembly/coded-rows.ts. */
export class RowCoder {
  readonly dictionary: Dictionary;
  /** Two places for lines, so that one can be filled while the other is coded. */
  readonly texts: Buffer[];
  /** For rows in columns: `codingLimits.rows` cells of four words for each column, and room for their text. */
  readonly cells: Uint32Array;
  readonly cellText: Buffer;
  private readonly plan: Uint32Array;
  private readonly stepWords: Uint32Array;
  private readonly stretches: { state: Uint32Array; numbers: Uint32Array[]; oddLines: Uint32Array }[];
  readonly fields: number;
  /** Each stretch has two rooms for numbers. The listener hears of one while the threads fill the other. */
  private turn = 0;
  private unheard: Uint32Array[] = [];

  static bytes(steps: number, limits = usualLimits): number {
    const text = 2 * codingLimits.lineBytes + codingLimits.cellBytes + 16 * codingLimits.rows * steps;
    return (
      Dictionary.bytes(limits) +
      text +
      8 * stretches * (room.numbers + room.group + steps + 3 * room.oddLines) +
      8 * steps
    );
  }

  constructor(
    private readonly workspace: Workspace,
    readonly steps: readonly CodingStep[],
    private readonly listener: CodingListener,
    limits: DictionaryLimits = usualLimits,
  ) {
    const bytes = (length: number) => {
      const { buffer, byteOffset } = workspace.uint32(length / 4);
      return Buffer.from(buffer, byteOffset, length);
    };
    this.fields = steps.filter(({ endsField }) => endsField).length;
    this.dictionary = new Dictionary(workspace, limits);
    this.texts = [bytes(codingLimits.lineBytes), bytes(codingLimits.lineBytes)];
    this.cellText = bytes(codingLimits.cellBytes);
    this.cells = workspace.uint32(4 * codingLimits.rows * steps.length);
    this.stepWords = workspace.uint32(2 * steps.length);
    this.plan = workspace.uint32(11);
    const states = workspace.uint32(stretches * stretchWords);
    this.stretches = Array.from({ length: stretches }, (_, task) => ({
      state: states.subarray(task * stretchWords, (task + 1) * stretchWords),
      numbers: [0, 1].map(() => workspace.uint32(room.numbers + room.group + steps.length)),
      oddLines: workspace.uint32(3 * room.oddLines),
    }));
  }

  /** Codes the plain rows among whole lines, which lie in one of `texts`, and gives the other lines in order. */
  async codeLines(text: Buffer, syntax: RowSyntax, cells: CellPlaces) {
    this.setPlan(cells, syntax);
    const length = Math.max(shortestStretch, Math.ceil(text.length / stretches));
    const bounds: [number, number][] = [];
    for (let start = 0, stop; start < text.length; start = stop) {
      stop = text.indexOf(lineFeed, Math.min(start + length, text.length) - 1) + 1;
      bounds.push([text.byteOffset + start, text.byteOffset + stop]);
    }
    const found = await this.run('codeLinesTask', bounds, [], 16 * text.length);
    const oddLines: OddLine[] = [];
    let before = 0;
    found.forEach((words, task) => {
      for (let i = 0; i < words.length; i += 3) {
        const bytes = text.subarray(words[i] - text.byteOffset, words[i + 1] - text.byteOffset);
        oddLines.push({ line: before + words[i + 2], bytes });
      }
      before += this.stretches[task].state[lines];
    });
    return { lines: before, oddLines };
  }

  /**
   * Codes the first rows in `this.cells`, which has so many columns.
   * @param inCell The longest text that lies in its cell, and not at an address.
   * @param take Gets the rows' numbers, in place of the listener.
   */
  async codeColumns(
    rows: number,
    columns: number,
    cells: CellPlaces,
    inCell = 0,
    take?: RowTaker,
  ): Promise<void> {
    this.setPlan(cells, { cells: columns, columns, delimiter: 0, quote: 0 });
    const start = this.cells.byteOffset;
    await this.run(
      'codeColumnsTask',
      [[start, start + 16 * rows]],
      [16 * codingLimits.rows, inCell],
      0,
      take,
    );
  }

  /** As `codeColumns`, but it gives the rows' numbers, in order, and the listener does not hear of them. */
  async numberColumns(rows: number, columns: number, cells: CellPlaces): Promise<Uint32Array> {
    const all = new Uint32Array(rows * this.fields);
    let filled = 0;
    await this.codeColumns(rows, columns, cells, 0, (numbers) => {
      copyInto(all, numbers, filled);
      filled += numbers.length;
    });
    return all;
  }

  /** Passes on rows that were made up from what `numberColumns` gave. */
  addRows(numbers: Uint32Array): void {
    this.listener.rows(numbers);
  }

  /** Tells the listener of the rows and entries that it has not yet heard of. */
  async flush(): Promise<void> {
    for (const numbers of this.unheard.splice(0)) this.listener.rows(numbers);
    await this.listener.entries(this.dictionary);
  }

  private setPlan(places: CellPlaces, syntax: RowSyntax): void {
    const { steps, stepWords } = this;
    const { cells, columns, delimiter, quote, header } = syntax;
    steps.forEach(({ endsField, isDate }, step) => {
      stepWords[2 * step] = places[step] ?? cells;
      stepWords[2 * step + 1] = Number(endsField) + 2 * Number(isDate);
    });
    const name = Buffer.from(header?.name ?? '');
    const ending = name.subarray(-4).reduceRight((word, byte) => 256 * word + byte, 0);
    this.plan.set([this.dictionary.address, stepWords.byteOffset, steps.length, 4 * this.fields]);
    this.plan.set([cells, columns, delimiter, quote, header?.cell ?? 0, name.length, ending], 4);
  }

  /** Runs a task for each stretch until all are done. Gives each one's list of odd lines. */
  private async run(
    kernel: string,
    bounds: [number, number][],
    more: number[],
    work: number,
    take: RowTaker = (numbers) => this.unheard.push(numbers),
  ) {
    const { dictionary } = this;
    const tasks = bounds.map((bound, task) => {
      this.stretches[task].state.fill(0).set(bound);
      return { ...this.stretches[task], found: [] as number[] };
    });
    const parameters = [this.plan.byteOffset, this.stretches[0].state.byteOffset, ...more];
    while (tasks.some(({ state }) => state[at] < state[end])) {
      const turn = (this.turn ^= 1);
      for (const { state, numbers, oddLines } of tasks) {
        const [first, firstOdd] = [numbers[turn].byteOffset, oddLines.byteOffset];
        state.set([first, first + 4 * room.numbers, firstOdd, firstOdd + oddLines.byteLength], out);
      }
      await Promise.all([
        this.workspace.pool.start([{ kernel, tasks: tasks.length, parameters }], work),
        this.flush(),
      ]);
      for (const { state, numbers, oddLines, found } of tasks) {
        take(numbers[turn].subarray(0, (state[out] - numbers[turn].byteOffset) / 4));
        found.push(...oddLines.subarray(0, (state[odd] - oddLines.byteOffset) / 4));
      }
      dictionary.settle();
      if (!dictionary.isFull) continue;
      await this.flush();
      dictionary.makeRoom();
    }
    return tasks.map(({ found }) => found);
  }
}
