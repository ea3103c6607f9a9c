/** What `work` gives, with the time that passed and the processor time of all threads. */
export async function timed<Value>(work: () => Value | Promise<Value>) {
  const cpuStart = process.cpuUsage();
  const start = performance.now();
  const value = await work();
  const { user, system } = process.cpuUsage(cpuStart);
  return { value, seconds: (performance.now() - start) / 1000, cpuSeconds: (user + system) / 1e6 };
}
