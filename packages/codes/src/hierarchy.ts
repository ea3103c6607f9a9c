import { formatCount, InputError } from '@medvec/core';

/** Well above any real terminology's. Without a limit, one long chain would take quadratic time and memory. */
const mostAncestors = 5000;

/** Which concepts lie under which. A concept may have several parents, and a parent need not be a code. */
export class Hierarchy {
  constructor(readonly parentsOf: (key: string) => readonly string[]) {}

  /** The nearest first. A concept is never its own ancestor, even on a cycle. */
  ancestorsOf(key: string): string[] {
    const reached = new Set([key]);
    for (const node of reached) {
      for (const parent of this.parentsOf(node)) reached.add(parent);
      if (reached.size > mostAncestors + 1) {
        throw new InputError(
          `The hierarchy gives a concept more than ${formatCount(mostAncestors)} ancestors, which is the limit. ` +
            'Check that it has each child first and its parent second.',
        );
      }
    }
    return [...reached].slice(1);
  }
}
