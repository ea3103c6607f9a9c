import { once, tokens, type Container, type Progress, type RandomStreams } from '@medvec/core';
import type { Kernels } from '@medvec/kernels';
import type { ReadingServices } from '@medvec/ontologies';

export interface Services extends ReadingServices {
  kernels: Kernels;
  random: RandomStreams;
  progress: Progress;
}

export function servicesOf(container: Container): Services {
  return {
    tables: container.resolve(tokens.tables) as Services['tables'],
    kernels: container.resolve(tokens.kernels) as Kernels,
    log: container.resolve(tokens.log),
    signal: container.resolve(tokens.signal),
    random: container.resolve(tokens.random),
    progress: container.resolve(tokens.progress),
  };
}

/** Reads an ontology on first use. Every use is also a chance to notice that the run was cancelled. */
export function readOnce<Ontology>(
  { signal }: Services,
  read: () => Promise<Ontology>,
): () => Promise<Ontology> {
  const reading = once(read);
  return async () => {
    signal?.throwIfAborted();
    return reading();
  };
}
