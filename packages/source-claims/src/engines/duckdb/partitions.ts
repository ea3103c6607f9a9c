import type { Services } from '@medvec/sdk';
import {
  oneAhead,
  RowDealer,
  sumOf,
  type CodedBlock,
  type NumberFile,
  type RecordLayout,
} from '@medvec/sdk/unstable';
import type { NumberedTable } from './numbered-table.js';

/** A partition is sorted within the processor's cache, unless there would then be too many to fill side by side. */
const partitioning = { usualSize: 1 << 16, most: 2048 };

/** The patients from `first` up to `end`, and the number of their records. */
export interface Partition {
  index: number;
  first: number;
  end: number;
  records: number;
}

/** A record for each filled cell of a source, on disk, in partitions of whole patients. */
export class Partitions {
  readonly all: Partition[] = [];
  readonly layout: RecordLayout;
  /** Each stretch of a file has a piece of every partition, one after another. */
  private readonly stretches: { file: NumberFile; place: number; ends: Uint32Array }[] = [];

  /**
   * The records take the place of the tables' rows, which cannot be read again.
   * @param sizes The records of each patient.
   */
  static async write(
    tables: NumberedTable[],
    sizes: Int32Array,
    kernels: Services['kernels'],
  ): Promise<Partitions> {
    const partitions = new Partitions(tables);
    const { all, layout, stretches } = partitions;
    const size = Math.max(partitioning.usualSize, (sumOf(sizes) + sizes.length) / partitioning.most);
    const partitionOf = new Uint16Array(sizes.length);
    sizes.forEach((records, patient) => {
      const last = all.at(-1);
      if (!last || last.records + last.end - last.first >= size)
        all.push({ index: all.length, first: patient, end: 0, records: 0 });
      partitionOf[patient] = all.length - 1;
      all[all.length - 1].end = patient + 1;
      all[all.length - 1].records += records;
    });

    const dealing = { layout, partitionOf, partitions: all.length };
    for (const { shape, coded } of tables) {
      await kernels.withWorkspace(RowDealer.bytes(shape, dealing, kernels.threads), async (workspace) => {
        const dealer = new RowDealer(workspace, shape, dealing);
        const { file } = coded;
        const deal = async ({ numbers, end }: CodedBlock) => ({ end, ...(await dealer.deal(numbers)) });
        let free = 0;
        for await (const { records, ends, end } of oneAhead(
          coded.blocks(dealer.rooms, { acrossParts: true }),
          deal,
        )) {
          const fits = free + records.length <= end;
          const place = fits ? free : file.length;
          file.write(place, records);
          stretches.push({ file, place, ends });
          if (fits) free += records.length;
        }
      });
    }
    return partitions;
  }

  private constructor(tables: NumberedTable[]) {
    let words = 3;
    const placeOf = (term: string) => (tables.some((table) => table.placeOf(term) >= 0) ? words++ : 0);
    this.layout = {
      encounter: placeOf('encounter'),
      knownAt: placeOf('known_text'),
      knownTime: placeOf('date_time'),
      words,
    };
  }

  /** Puts a partition's records at the start of `room`. */
  read({ index }: Partition, room: Int32Array): void {
    let at = 0;
    for (const { file, place, ends } of this.stretches) {
      const start = index > 0 ? ends[index - 1] : 0;
      file.read(place + start, room.subarray(at, (at += ends[index] - start)));
    }
  }
}
