import { createHash } from 'node:crypto';
import { hostname } from 'node:os';
import { codeOf } from '@medvec/core';

const machine = createHash('sha256').update(hostname()).digest('hex').slice(0, 8);

/** Marks a lock or a scratch folder as this process's, so that it can be cleared up after a kill. */
export const processMark = `${machine}-${process.pid}`;

/** False for another machine's process, of which nothing can be known. */
export function hasEnded(mark: string): boolean {
  const [itsMachine, pid] = mark.split('-');
  if (itsMachine !== machine) return false;
  try {
    process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}
