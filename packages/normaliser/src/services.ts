import { setImmediate } from 'node:timers/promises';
import { servicesOf, type Container } from '@medvec/sdk';
import type { Workspace } from '@medvec/sdk/kernels';

const millisecondsBetweenPauses = 50;
const itemsBetweenPauses = 256;
const advice = 'Use fewer concepts or shorter vectors, or the `ngrams` model.';

export type Services = ReturnType<typeof modelServices>;

/** What the models need from their container. */
export function modelServices(container: Container) {
  const { tables, kernels, embeddings, random, log, progress, signal } = servicesOf(container);
  let lastPause = performance.now();

  /** Lets Ctrl-C be heard. Cheap enough to call for every phrase. */
  async function pause(): Promise<void> {
    if (performance.now() - lastPause > millisecondsBetweenPauses) {
      await setImmediate();
      lastPause = performance.now();
    }
    signal.throwIfAborted();
  }

  /** A long loop that can be cancelled, and that shows its progress if it has a title. */
  async function each<Item>(
    title: string | undefined,
    items: readonly Item[],
    use: (item: Item, index: number) => unknown,
  ): Promise<void> {
    for (let start = 0; start < items.length; start += itemsBetweenPauses) {
      const end = Math.min(items.length, start + itemsBetweenPauses);
      for (let index = start; index < end; index++) use(items[index], index);
      if (title) progress(title, end, items.length);
      await pause();
    }
  }

  /** Memory for a model, which outlives its run. It has no workers, so only the synchronous kernels serve. */
  function lastingWorkspace(bytes: number): Workspace {
    const workspace = kernels.workspace(bytes, advice);
    void workspace.close();
    return workspace;
  }

  const withWorkspace = <Value>(bytes: number, use: (workspace: Workspace) => Promise<Value>) =>
    kernels.withWorkspace(bytes, use, advice);
  return {
    tables,
    kernels,
    embeddings,
    random,
    log,
    progress,
    signal,
    pause,
    each,
    lastingWorkspace,
    withWorkspace,
  };
}
