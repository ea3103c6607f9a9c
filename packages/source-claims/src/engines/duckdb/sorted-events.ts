import type { Services } from '@medvec/sdk';
import { noDay, RecordSorter, remember } from '@medvec/sdk/unstable';
import { binning } from '../../dates/interval.js';
import type { Split } from '../../events/split.js';
import type { CellValues } from '../../events/store.js';
import { patientsIn } from '../../events/patient-ids.js';
import { noCell, type DatedRows } from './dated-rows.js';
import type { DuckDbEngine } from './duckdb-engine.js';
import { Partitions, type Partition, type RecordLayout } from './partitions.js';

const tooLarge = 'Check that no id in `patient` stands for a great many people.';

/** What to make of the records. */
export interface Walk {
  /** A record becomes one for each value of its cell. */
  values: CellValues<DatedRows, number>[];
  /**
   * `patients` and `bags` give what training may see, as a patient, a bag and a value, sorted by patient or by all
   * three. `events` gives whole records with the value in place of the cell, sorted by all that they hold.
   */
  by: 'patients' | 'bags' | 'events';
  /** 1 for each patient who is wanted. Left out, all are. */
  wanted?: Uint8Array;
}

/** The values of cell `i` lie from `starts[i]` up to `starts[i + 1]`. */
interface Expansion {
  starts: Int32Array;
  values: Int32Array;
}

/** All the filled cells of a source, to be gone through patient by patient as often as asked. */
export class SortedEvents {
  static async of(
    rows: DatedRows[],
    engine: DuckDbEngine,
    split: Split,
    interval: string,
    services: Pick<Services, 'kernels' | 'signal'>,
  ) {
    const { tables } = engine;
    const patients = await numberPatients(engine, await patientsIn(rows), split);
    const [{ count }] = await tables.query<{ count: number }>(`SELECT count(*) AS count FROM ${patients}`);
    const heldOut = new Uint8Array(count);
    await rows[0].staged.assign(heldOut, `SELECT ordinal, 1 FROM ${patients} WHERE held_out`);

    const sizes = new Int32Array(count);
    for (const { staged, meanings, uses } of rows) {
      const ordinals = `SELECT number, ordinal FROM ${staged.values} JOIN ${patients} ON text = patient WHERE place = 0`;
      for await (const [numbers, own] of tables.numbers(ordinals))
        numbers.forEach(
          (number: number, row: number) => (sizes[(meanings[number] = own[row])] += uses[number]),
        );
    }
    await rankEncounters(rows, engine);
    const cells = await numberCells(rows, engine);
    const partitions = await Partitions.write(rows, sizes, tables);
    return new SortedEvents(
      patients,
      heldOut,
      partitions,
      cells,
      binsOf(rows, interval),
      split.until,
      services,
    );
  }

  private constructor(
    /** An SQL table of `patient`, `held_out` and `ordinal`. */
    readonly patients: string,
    readonly heldOut: Uint8Array,
    private readonly partitions: Partitions,
    private readonly cells: Awaited<ReturnType<typeof numberCells>>,
    readonly bins: Bins,
    private readonly until: number | undefined,
    private readonly services: Pick<Services, 'kernels' | 'signal'>,
  ) {}

  get layout(): RecordLayout {
    return this.partitions.layout;
  }

  /** Sorts a partition on each thread at a time. The records last until the next are asked for. */
  async *walk({ values, by, wanted }: Walk): AsyncGenerator<Partition & { sorted: Int32Array }> {
    const { kernels, signal } = this.services;
    const { layout, heldOut } = this;
    const { expansion, most } = this.expansionOf(values);
    const chosen = this.partitions.all.filter(
      ({ first, end }) => wanted?.subarray(first, end).includes(1) ?? true,
    );
    const longest = chosen.reduce((longest, { records }) => Math.max(longest, records), 0);
    const words = by === 'events' ? layout.words : 3;
    const shape = { words, keys: by === 'patients' ? 1 : words, longest: longest * most };
    // Several each keep the threads busy, though they end at different times. Very long ones go one by one.
    const atOnce = Math.max(
      1,
      Math.min(4 * kernels.threads, Math.floor(2 ** 29 / RecordSorter.bytes(shape, 1))),
    );
    const workspace = kernels.workspace(RecordSorter.bytes(shape, atOnce), tooLarge);
    const sorter = new RecordSorter(workspace, shape, atOnce);
    const room = new Int32Array(longest * layout.words);
    const unwanted =
      by === 'events' ? (wanted?.map((one) => 1 - one) ?? new Uint8Array(heldOut.length)) : heldOut;
    try {
      // The first goes alone, as it may be all that is needed.
      for (let next = 0; next < chosen.length;) {
        signal.throwIfAborted();
        const some = chosen.slice(next, (next += next === 0 ? 1 : atOnce));
        const lengths = some.map((partition, list) => {
          const records = this.partitions.read(partition, room);
          return by === 'events'
            ? expandEvents(records, layout, expansion, unwanted, sorter.lists[list])
            : expandBags(
                records,
                layout,
                expansion,
                unwanted,
                this.bins,
                this.until ?? Infinity,
                sorter.lists[list],
              );
        });
        for (const [list, sorted] of (await sorter.sort(lengths.map((length) => length / words))).entries())
          yield { ...some[list], sorted };
      }
    } finally {
      await workspace.close();
    }
  }

  private expansionOf(tables: Walk['values']): { expansion: Expansion; most: number } {
    const pairs = tables.flatMap(({ rows, values }) => {
      const fields = this.cells.places.get(rows)!;
      return values.map(([field, cell, value]) => [fields.get(field)!.get(cell)!, value]);
    });
    const starts = new Int32Array(this.cells.count + 2);
    for (const [cell] of pairs) starts[cell + 2]++;
    const most = starts.reduce((most, count) => Math.max(most, count), 1);
    for (let cell = 2; cell < starts.length; cell++) starts[cell] += starts[cell - 1];
    const values = new Int32Array(pairs.length);
    for (const [cell, value] of pairs) values[starts[cell + 1]++] = value;
    return { expansion: { starts, values }, most };
  }
}

/** The order is that of a hash, so that any stretch of patients is a fair sample, however the files were sorted. */
async function numberPatients(engine: DuckDbEngine, patients: string, split: Split): Promise<string> {
  const name = engine.tables.uniqueName('patients');
  const all = `(SELECT DISTINCT patient FROM (${patients}))`;
  const held = await split.heldOut(engine, all);
  await engine.tables.run(`
    CREATE TABLE ${name} AS
    SELECT patient, ${held ? `patient IN (FROM ${held})` : 'false'} AS held_out,
      (row_number() OVER (ORDER BY md5_number(patient), patient) - 1)::INTEGER AS ordinal
    FROM ${all}`);
  return name;
}

async function rankEncounters(rows: DatedRows[], { tables }: DuckDbEngine): Promise<void> {
  if (rows[0].staged.placeOf('encounter') < 0) return;
  const selects = rows.map(
    ({ staged }, table) =>
      `SELECT ${table} AS own, number, text FROM ${staged.values} WHERE place = ${staged.placeOf('encounter')}`,
  );
  const ranked = `SELECT own, number, (dense_rank() OVER (ORDER BY text))::INTEGER FROM (${selects.join(' UNION ALL ')})`;
  for await (const [own, numbers, ranks] of tables.numbers(ranked))
    for (let row = 0; row < own.length; row++) rows[own[row]].meanings[numbers[row]] = ranks[row];
}

/** Gives each distinct cell that a row has a place among those of all the tables. */
async function numberCells(tables: DatedRows[], engine: DuckDbEngine) {
  const places = new Map<DatedRows, Map<string, Map<string, number>>>();
  let count = 0;
  for (const rows of tables) {
    const { staged, meanings, uses, fields } = rows;
    const own = new Map(fields.map(({ name }) => [name, new Map<string, number>()]));
    places.set(rows, own);
    const select = `SELECT number, place - ${staged.firstField}, text FROM ${staged.values} WHERE place >= ${staged.firstField}`;
    for await (const batch of engine.tables.stream<[number, number, string]>(select)) {
      for (const [number, field, text] of batch)
        meanings[number] =
          uses[number] > 0 ? remember(own.get(fields[field].name)!, text, () => count++) : noCell;
    }
  }
  return { places, count };
}

/** The bin of each day from the `first` on. */
export interface Bins {
  first: number;
  ofDay: Int32Array;
}

function binsOf(rows: DatedRows[], interval: string): Bins {
  const days = rows.flatMap(({ days }) => [...(days?.values() ?? [])]);
  const first = days.reduce((a, b) => Math.min(a, b), noDay);
  const last = days.reduce((a, b) => Math.max(a, b), first === noDay ? noDay : first);
  const binOf = binning(interval);
  return { first, ofDay: Int32Array.from({ length: last - first + 1 }, (_, day) => binOf(first + day)) };
}

function expandEvents(
  records: Int32Array,
  { words }: RecordLayout,
  { starts, values }: Expansion,
  unwanted: Uint8Array,
  out: Int32Array,
): number {
  let to = 0;
  for (let at = 0; at < records.length; at += words) {
    if (unwanted[records[at]] === 1) continue;
    for (
      let value = starts[records[at + 2]], end = starts[records[at + 2] + 1];
      value < end;
      value++, to += words
    ) {
      out[to] = records[at];
      out[to + 1] = records[at + 1];
      out[to + 2] = values[value];
      for (let word = 3; word < words; word++) out[to + word] = records[at + word];
    }
  }
  return to;
}

function expandBags(
  records: Int32Array,
  { words, encounter, knownAt }: RecordLayout,
  { starts, values }: Expansion,
  unwanted: Uint8Array,
  { first, ofDay }: Bins,
  until: number,
  out: Int32Array,
): number {
  let to = 0;
  for (let at = 0; at < records.length; at += words) {
    if (unwanted[records[at]] === 1 || records[at + (knownAt || 1)] >= until) continue;
    const day = records[at + 1];
    const bag = encounter ? records[at + encounter] : day === noDay ? 0 : ofDay[day - first];
    for (
      let value = starts[records[at + 2]], end = starts[records[at + 2] + 1];
      value < end;
      value++, to += 3
    ) {
      out[to] = records[at];
      out[to + 1] = bag;
      out[to + 2] = values[value];
    }
  }
  return to;
}
