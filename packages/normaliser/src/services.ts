import { setImmediate } from 'node:timers/promises';
import { inject, injectable, tokens, type Services as All } from '@medvec/sdk';
import type { Workspace } from '@medvec/sdk/kernels';

const millisecondsBetweenPauses = 50;
const itemsBetweenPauses = 256;
const advice = 'Use fewer concepts or shorter vectors, or the `ngrams` model.';

/** The services that every model needs, and the loops and memory that they make of them. */
@injectable()
export class ModelServices {
  private lastPause = performance.now();

  constructor(
    @inject(tokens.tables) readonly tables: All['tables'],
    @inject(tokens.kernels) readonly kernels: All['kernels'],
    @inject(tokens.embeddings) readonly embeddings: All['embeddings'],
    @inject(tokens.plugins) readonly plugins: All['plugins'],
    @inject(tokens.random) readonly random: All['random'],
    @inject(tokens.log) readonly log: All['log'],
    @inject(tokens.progress) readonly progress: All['progress'],
    @inject(tokens.signal) readonly signal: All['signal'],
  ) {}

  /** Lets Ctrl-C be heard. Cheap enough to call for every phrase. */
  async pause(): Promise<void> {
    if (performance.now() - this.lastPause > millisecondsBetweenPauses) {
      await setImmediate();
      this.lastPause = performance.now();
    }
    this.signal.throwIfAborted();
  }

  /** A long loop that can be cancelled, and that shows its progress if it has a title. */
  async each<Item>(
    title: string | undefined,
    items: readonly Item[],
    use: (item: Item, index: number) => unknown,
  ): Promise<void> {
    for (let start = 0; start < items.length; start += itemsBetweenPauses) {
      const end = Math.min(items.length, start + itemsBetweenPauses);
      for (let index = start; index < end; index++) use(items[index], index);
      if (title) this.progress(title, end, items.length);
      await this.pause();
    }
  }

  /** Memory for a model, which outlives its run. It has no workers, so only the synchronous kernels serve. */
  lastingWorkspace(bytes: number): Workspace {
    const workspace = this.kernels.workspace(bytes, advice);
    void workspace.close();
    return workspace;
  }

  withWorkspace<Value>(bytes: number, use: (workspace: Workspace) => Promise<Value>): Promise<Value> {
    return this.kernels.withWorkspace(bytes, use, advice);
  }
}
