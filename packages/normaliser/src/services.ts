import { setImmediate } from 'node:timers/promises';
import { inject, injectable, tokens } from '@medvec/core';
import type { Embedding, Log, Progress, RandomStreams } from '@medvec/core';
import type { Kernels } from '@medvec/kernels';
import type { Tables } from '@medvec/tables';

const millisecondsBetweenPauses = 50;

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

  /** Lets Ctrl-C be heard. Cheap enough to call for every phrase. */
  async pause(): Promise<void> {
    if (performance.now() - this.lastPause > millisecondsBetweenPauses) {
      await setImmediate();
      this.lastPause = performance.now();
    }
    this.signal.throwIfAborted();
  }
}
