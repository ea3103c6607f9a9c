import type { Tables } from '@medvec/sdk';
import { noDay, sumOf, type NumberFile } from '@medvec/sdk/unstable';
import { noCell, type DatedBlock, type DatedRows } from './dated-rows.js';

/** A partition is sorted within the processor's cache, unless there would then be too many to fill side by side. */
const partitioning = { usualSize: 1 << 17, most: 2048, waitingRecords: 1 << 12 };

/** Where a record has what only some sources need, or 0. It starts with a patient's ordinal, a day and a cell. */
export interface RecordLayout {
  words: number;
  encounter: number;
  knownAt: number;
  knownTime: number;
}

/** The patients from `first` up to `end`, and their records. */
export interface Partition {
  first: number;
  end: number;
  records: number;
  /** The place and length of each stretch of the file that holds some. */
  pieces: number[];
}

/** A record for each filled cell of a source, on disk, in partitions of whole patients. */
export class Partitions {
  readonly all: Partition[] = [];
  readonly layout: RecordLayout;
  private readonly file: NumberFile;

  /** @param sizes The records of each patient. */
  static async write(tables: DatedRows[], sizes: Int32Array, scratch: Tables): Promise<Partitions> {
    const partitions = new Partitions(tables, scratch);
    const { all, layout, file } = partitions;
    const size = Math.max(partitioning.usualSize, (sumOf(sizes) + sizes.length) / partitioning.most);
    const partitionOf = new Uint16Array(sizes.length);
    sizes.forEach((records, patient) => {
      const last = all.at(-1);
      if (!last || last.records + last.end - last.first >= size)
        all.push({ first: patient, end: 0, records: 0, pieces: [] });
      partitionOf[patient] = all.length - 1;
      all[all.length - 1].end = patient + 1;
      all[all.length - 1].records += records;
    });

    const room = partitioning.waitingRecords * layout.words;
    const waiting = new Int32Array(all.length * room);
    const filled = new Int32Array(all.length);
    const flush = (partition: number) => {
      const words = waiting.subarray(partition * room, partition * room + filled[partition]);
      all[partition].pieces.push(file.append(words), words.length);
      filled[partition] = 0;
    };
    for (const table of tables) {
      for await (const block of table.blocks())
        scatter(block, table, layout, { partitionOf, waiting, filled, room, flush });
      table.staged.coded.remove();
    }
    for (const partition of all.keys()) flush(partition);
    return partitions;
  }

  private constructor(tables: DatedRows[], scratch: Tables) {
    let words = 3;
    const placeOf = (term: string) => (tables.some(({ staged }) => staged.placeOf(term) >= 0) ? words++ : 0);
    this.layout = {
      encounter: placeOf('encounter'),
      knownAt: placeOf('known_text'),
      knownTime: placeOf('date_time'),
      words,
    };
    this.file = scratch.numberFile();
  }

  /** Gives a partition's records, at the start of `room`. */
  read({ pieces, records }: Partition, room: Int32Array): Int32Array {
    for (let piece = 0, at = 0; piece < pieces.length; piece += 2)
      this.file.read(pieces[piece], room.subarray(at, (at += pieces[piece + 1])));
    return room.subarray(0, records * this.layout.words);
  }
}

interface Buffers {
  partitionOf: Uint16Array;
  waiting: Int32Array;
  filled: Int32Array;
  room: number;
  flush: (partition: number) => void;
}

function scatter(
  block: DatedBlock,
  { staged, meanings }: DatedRows,
  layout: RecordLayout,
  buffers: Buffers,
): void {
  const { numbers, rows, starts, days, knownAt, knownTimes } = block;
  const { partitionOf, waiting, filled, room, flush } = buffers;
  const { firstField, width } = staged;
  const encounter = staged.placeOf('encounter');
  const { words } = layout;
  for (let row = 0; row < rows; row++) {
    const start = starts[row];
    const patient = meanings[numbers[start]];
    const partition = partitionOf[patient];
    for (let place = start + firstField; place < start + width; place++) {
      const cell = meanings[numbers[place]];
      if (cell === noCell) continue;
      const at = partition * room + filled[partition];
      waiting[at] = patient;
      waiting[at + 1] = days[row];
      waiting[at + 2] = cell;
      if (words > 3) {
        if (layout.encounter)
          waiting[at + layout.encounter] = encounter < 0 ? noDay : meanings[numbers[start + encounter]];
        if (layout.knownAt) waiting[at + layout.knownAt] = knownAt[row];
        if (layout.knownTime) waiting[at + layout.knownTime] = knownTimes[row];
      }
      if ((filled[partition] += words) === room) flush(partition);
    }
  }
}
