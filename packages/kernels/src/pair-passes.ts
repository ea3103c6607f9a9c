import { openRows, type MentionIndex } from './mention-index.js';
import type { PairTriangle } from './pair-triangle.js';

/** The changes of assembly/pair-values.ts. */
const [weigh, settle, keepAboveChance] = [0, 1, 2];
/** The rows go by in so many steps, so that a signal is soon heard. */
const bands = 16;

/** Replaces a triangle's counts by their shares of the mentions, in place. See assembly/pair-shares.ts. */
export class PairPasses {
  private readonly byRow: Float64Array;
  private readonly weights: number[];
  private readonly shares: number[];

  constructor(private readonly triangle: PairTriangle) {
    const { workspace, size } = triangle;
    this.byRow = workspace.float64(size);
    this.weights = openRows(workspace, size, 4);
    this.shares = openRows(workspace, size, 8);
  }

  /** Each concept's sum of counts. */
  rowSums(): Float64Array {
    const { workspace, size, address } = this.triangle;
    workspace.pool.exports.sumRows(size, address, this.byRow.byteOffset);
    return this.byRow.slice();
  }

  /** Starts a pass, in which a mention of `a` gives `b` a share in proportion to `count[a, b] · priors[b]`. */
  begin(priors: Float64Array): Promise<void> {
    this.byRow.set(priors);
    return this.change(weigh);
  }

  async add(batch: MentionIndex): Promise<void> {
    const { workspace, address } = this.triangle;
    const tasks = Math.min(workspace.pool.threads, batch.pieces);
    const steps = Array.from({ length: bands }, (_, band) => ({
      kernel: 'totalMentionsTask',
      tasks,
      parameters: [tasks, batch.address, batch.mentions, band, bands, ...this.weights, address],
    }));
    await workspace.pool.start(steps, 16 * batch.mentions);
    await batch.forEachRow('sharePairsTask', [...this.shares, address]);
  }

  /** Ends a pass. A pair's count is now the mean of its shares in the two directions. */
  end(): Promise<void> {
    return this.change(settle);
  }

  /** Drops the pairs whose count is less than the product of their rows' sums over the sum of all. */
  keepAboveChance(): Promise<void> {
    const total = this.rowSums().reduce((sum, own) => sum + own, 0);
    return this.change(keepAboveChance, total);
  }

  private change(change: number, total = 0): Promise<void> {
    return this.triangle.forEachRun('changeRunsTask', [change, this.byRow.byteOffset, total]);
  }
}
