import type { Services } from '@medvec/sdk';
import {
  noDay,
  oneAhead,
  RecordSorter,
  remember,
  type RecordLayout,
  type SortedList,
  type Sorting,
} from '@medvec/sdk/unstable';
import type { Tally } from '../../bags/vocabulary.js';
import { binning } from '../../dates/interval.js';
import type { Split } from '../../events/split.js';
import type { CellValues } from '../../events/store.js';
import { patientsIn } from '../../events/patient-ids.js';
import type { DatedRows } from './dated-rows.js';
import type { DuckDbEngine } from './duckdb-engine.js';
import { noCell } from './numbered-table.js';
import { Partitions, type Partition } from './partitions.js';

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
  /** With `bags`: also makes blocks of them, whose values are fewer than `concepts`, and tallies those. */
  blocks?: { concepts: number; onTally(tally: Tally): void };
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
    for (const { staged, uses } of rows) {
      const { meanings } = staged;
      const ordinals = `SELECT number, ordinal FROM ${staged.values} JOIN ${patients} ON text = patient WHERE place = 0`;
      for await (const [numbers, own] of tables.numbers(ordinals))
        for (let row = 0; row < own.length; row++)
          sizes[(meanings[numbers[row]] = own[row])] += uses[numbers[row]];
    }
    await rankEncounters(rows, engine);
    const cells = await numberCells(rows, engine);
    const partitions = await Partitions.write(
      rows.map(({ staged }) => staged),
      sizes,
      services.kernels,
    );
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

  /** The other threads sort partitions while the caller uses those before. Records last until the next are asked for. */
  async *walk({ values, by, wanted, blocks }: Walk): AsyncGenerator<Omit<Partition, 'records'> & SortedList> {
    const { kernels } = this.services;
    const { layout, heldOut, partitions } = this;
    const chosen = partitions.all.filter(
      ({ first, end }) => wanted?.subarray(first, end).includes(1) ?? true,
    );
    const sorting: Sorting = {
      layout,
      expansion: this.expansionOf(values),
      concepts: blocks?.concepts,
      longest: chosen.reduce((longest, { records }) => Math.max(longest, records), 0),
      ...(by === 'events'
        ? { unwanted: wanted?.map((one) => 1 - one) ?? new Uint8Array(heldOut.length), keys: layout.words }
        : { unwanted: heldOut, bags: { ...this.bins, until: this.until }, keys: by === 'bags' ? 3 : 1 }),
    };
    // Several each keep the threads busy, though they end at different times. Very long ones go one by one.
    const each = RecordSorter.bytes(sorting, 1, 0) - RecordSorter.bytes(sorting, 0, 0);
    const atOnce = Math.max(1, Math.min(2 * kernels.threads, Math.floor(2 ** 28 / each)));
    const workspace = kernels.workspace(RecordSorter.bytes(sorting, 2 * atOnce, kernels.threads), tooLarge);
    const sorter = new RecordSorter(workspace, sorting, 2 * atOnce);

    function* read() {
      // The first goes alone, as it may be all that is needed.
      for (let next = 0, list = 0; next < chosen.length; list = atOnce - list) {
        const some = chosen.slice(next, (next += next === 0 ? 1 : atOnce));
        some.forEach((partition, at) => partitions.read(partition, sorter.lists[list + at]));
        yield { some, list };
      }
    }
    const sort = async ({ some, list }: { some: Partition[]; list: number }) => {
      const lists = await sorter.sort(
        list,
        some.map(({ records }) => records),
      );
      return lists.map((sorted, at) => ({ ...some[at], ...sorted }));
    };
    try {
      for await (const some of oneAhead(read(), sort)) yield* some;
      blocks?.onTally(sorter.tally());
    } finally {
      await workspace.close();
    }
  }

  private expansionOf(tables: Walk['values']): Sorting['expansion'] {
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
    return { starts, values, most };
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
    for (let row = 0; row < own.length; row++) rows[own[row]].staged.meanings[numbers[row]] = ranks[row];
}

/** Gives each distinct cell that a row has a place among those of all the tables. */
async function numberCells(tables: DatedRows[], engine: DuckDbEngine) {
  const places = new Map<DatedRows, Map<string, Map<string, number>>>();
  let count = 0;
  for (const rows of tables) {
    const { staged, uses, fields } = rows;
    const own = new Map(fields.map(({ name }) => [name, new Map<string, number>()]));
    places.set(rows, own);
    const select = `SELECT number, place - ${staged.firstField}, text FROM ${staged.values} WHERE place >= ${staged.firstField}`;
    for await (const batch of engine.tables.stream<[number, number, string]>(select)) {
      for (const [number, field, text] of batch)
        staged.meanings[number] =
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
