import { setImmediate } from 'node:timers/promises';
import { inject, injectable, tokens } from '@medvec/sdk';
import type { Embedding, Kernels, Log, Progress, RandomStreams, Tables } from '@medvec/sdk';
import type { Workspace } from '@medvec/sdk/kernels';

const millisecondsBetweenPauses = 50;
const itemsBetweenPauses = 256;
const advice = 'Use fewer concepts or shorter vectors, or the `ngrams` model.';

/** What the models need from their container. */
@injectable()
export class Services {
  private lastPause = performance.now();

  constructor(
    @inject(tokens.tables) readonly tables: Tables,
    @inject(tokens.kernels) readonly kernels: Kernels,
    @inject(tokens.embeddings) readonly embeddings: (name: string) => Promise<Embedding>,
    @inject(tokens.random) readonly random: RandomStreams,
    @inject(tokens.log) readonly log: Log,
    @inject(tokens.progress) readonly progress: Progress,
    @inject(tokens.signal) readonly signal: AbortSignal,
  ) {}

  async withWorkspace<Value>(bytes: number, use: (workspace: Workspace) => Promise<Value>): Promise<Value> {
    const workspace = this.kernels.workspace(bytes, advice);
    try {
      return await use(workspace);
    } finally {
      await workspace.close();
    }
  }

  /** Memory for a model, which outlives its run. It has no workers, so only the synchronous kernels serve. */
  lastingWorkspace(bytes: number): Workspace {
    const workspace = this.kernels.workspace(bytes, advice);
    void workspace.close();
    return workspace;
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

  /** Lets Ctrl-C be heard. Cheap enough to call for every phrase. */
  async pause(): Promise<void> {
    if (performance.now() - this.lastPause > millisecondsBetweenPauses) {
      await setImmediate();
      this.lastPause = performance.now();
    }
    this.signal.throwIfAborted();
  }
}
