import type { Services } from '@medvec/sdk';
import { once } from '@medvec/sdk/unstable';

/** Reads an ontology on first use. Every use is also a chance to notice that the run was cancelled. */
export function readOnce<Ontology>(
  services: Pick<Services, 'signal'>,
  read: () => Promise<Ontology>,
): () => Promise<Ontology> {
  const reading = once(read);
  return async () => {
    services.signal.throwIfAborted();
    return reading();
  };
}
