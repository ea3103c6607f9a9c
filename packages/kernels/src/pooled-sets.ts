import type { Workspace } from './workspace.js';

export interface SetsShape {
  rows: number;
  columns: number;
  /** The most sets at once, and the most members that they have in all. */
  sets: number;
  members: number;
}

const kinds = ['mean', 'unit', 'max', 'min'] as const;
const setsPerTask = 32;

/** Pools of many sets of a matrix's rows, on all threads. See assembly/pooled-sets.ts. */
export class PooledSets {
  /** Set `s` has the members, and their weights, from `starts[s]` up to `starts[s + 1]`. */
  readonly starts: Uint32Array;
  readonly members: Uint32Array;
  readonly weights: Float64Array;
  private readonly values: Float32Array;
  private readonly stride: number;

  static bytes({ rows, columns, sets, members }: SetsShape): number {
    return 4 * rows * (columns + 3) + 4 * (sets + 1) + 12 * members;
  }

  /** @param values Row after row. */
  constructor(
    private readonly workspace: Workspace,
    values: Float32Array,
    private readonly shape: SetsShape,
  ) {
    const { rows, columns, sets, members } = shape;
    this.stride = 4 * Math.ceil(columns / 4);
    this.values = workspace.float32(rows * this.stride);
    for (let row = 0; row < rows; row++)
      this.values.set(values.subarray(row * columns, (row + 1) * columns), row * this.stride);
    this.starts = workspace.uint32(sets + 1);
    this.members = workspace.uint32(members);
    this.weights = workspace.float64(members);
  }

  /** Pools the first sets. `out` gets column after column, each with room for the most sets. */
  pool(kind: (typeof kinds)[number], sets: number, out: Float32Array): Promise<void> {
    const { workspace, shape, starts } = this;
    const [values, result, ...lists] = [this.values, out, starts, this.members, this.weights].map((array) =>
      workspace.addressOf(array),
    );
    return workspace.pool.run({
      kernel: 'poolSetsTask',
      tasks: Math.ceil(sets / setsPerTask),
      work: (starts[sets] + sets) * shape.columns,
      parameters: [
        values,
        4 * this.stride,
        shape.columns,
        ...lists,
        sets,
        kinds.indexOf(kind),
        result,
        4 * shape.sets,
      ],
    });
  }
}
