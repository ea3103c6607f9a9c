/** The most multiplications in a task, where its shape allows, so that a signal is soon heard. */
export const largestTask = 1 << 29;

/** Halves a task's extent until each thread has a few tasks and none is long. No result depends on it. */
export function taskSize(
  largest: number,
  tasksAt: (size: number) => number,
  work: number,
  threads: number,
): number {
  const wanted = Math.max(threads === 1 ? 1 : 3 * threads, work / largestTask);
  let size = largest;
  while (size > 32 && tasksAt(size) < wanted) size /= 2;
  return size;
}
