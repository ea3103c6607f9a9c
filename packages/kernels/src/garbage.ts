/** Frees the shared memories that this thread no longer refers to. V8 does not count them, so it would be in no hurry. */
export async function collectGarbage(): Promise<void> {
  const session = new (await import('node:inspector/promises')).Session();
  session.connect();
  await session.post('HeapProfiler.collectGarbage');
  // Not from within the inspector's own callback.
  setImmediate(() => session.disconnect());
}
