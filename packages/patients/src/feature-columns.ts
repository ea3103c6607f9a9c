import { dimensionsOf, type Embedding } from '@medvec/core';
import { PooledSets, type Kernels, type Workspace } from '@medvec/kernels';
import type { Pooler } from '@medvec/vectors';
import type { ConceptRows } from './concept-rows.js';
import { requireDays, type History } from './histories.js';

/** Not a power of two, or a row's features would compete for one place in the processor's cache. */
const mostRows = 2000;
const usualMembers = 1 << 20;

/** Pools many histories at a time into columns, a window and a pooling after another. */
export class FeatureColumns {
  private readonly workspace: Workspace;
  private readonly sets: PooledSets;
  private readonly room: Float32Array;
  private readonly dimensions: number;

  constructor(
    embedding: Embedding,
    private readonly pooler: Pooler,
    private readonly finder: ConceptRows,
    private readonly windows: number,
    kernels: Kernels,
  ) {
    const rows = embedding.keys.length;
    this.dimensions = dimensionsOf(embedding);
    const shape = { rows, columns: this.dimensions, sets: mostRows, members: usualMembers + rows };
    const cells = mostRows * windows * pooler.width;
    this.workspace = kernels.workspace(PooledSets.bytes(shape) + 4 * cells);
    this.sets = new PooledSets(this.workspace, embedding.vectors.data, shape);
    this.room = this.workspace.float32(cells);
  }

  /** Takes as many histories from the start as there is room for. The features last until it is called again. */
  async pool(
    histories: History[],
  ): Promise<{ concepts: Int32Array; known: Int32Array; features: Float32Array[] }> {
    const { pooler, finder, sets, windows, dimensions } = this;
    const { starts, members } = sets;
    const some = histories.slice(0, this.roomFor(histories));
    const [concepts, known] = [new Int32Array(some.length), new Int32Array(some.length)];
    const days = new Int32Array(pooler.needsDays ? members.length : 0);
    for (let window = 0, column = 0; window < windows; window++) {
      some.forEach((history, place) => {
        let rows = window === 0 ? finder.count(history) : undefined;
        if (rows) [concepts[place], known[place]] = [finder.concepts, rows.length];
        if (!rows || windows > 1) rows = finder.find(history, history.windows?.[window]);
        members.set(rows, starts[place]);
        starts[place + 1] = starts[place] + rows.length;
        if (!pooler.needsDays || rows.length === 0) return;
        requireDays(history.events!, 'Decay');
        days.set(
          Int32Array.from(rows, (row) => finder.lastDays[row]),
          starts[place],
        );
      });
      for (const pooling of pooler.poolings) {
        if (pooling === 'mean') sets.weights.fill(1, 0, starts[some.length]);
        else if (pooling !== 'max' && pooling !== 'min') {
          for (let place = 0; place < some.length; place++) {
            const [from, to] = [starts[place], starts[place + 1]];
            if (to > from)
              sets.weights.set(
                pooler.weightsOf(pooling, members.subarray(from, to), [...days.subarray(from, to)]),
                from,
              );
          }
        }
        const kind = pooling === 'idf' || pooling === 'decay' ? 'mean' : pooling;
        await sets.pool(kind, some.length, this.room.subarray(mostRows * column));
        column += dimensions;
      }
    }
    const features = Array.from({ length: windows * pooler.width }, (_, column) =>
      this.room.subarray(column * mostRows, column * mostRows + some.length),
    );
    return { concepts, known, features };
  }

  close(): Promise<void> {
    return this.workspace.close();
  }

  /** A history has no more concepts than events, and the last that is taken no more than the embedding has. */
  private roomFor(histories: History[]): number {
    let [count, events] = [0, 0];
    while (count < Math.min(mostRows, histories.length) && events <= usualMembers) {
      const { from = 0, to = 0 } = histories[count++].events ?? {};
      events += to - from;
    }
    return count;
  }
}
