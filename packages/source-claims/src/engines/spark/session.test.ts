import { chmodSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { project } from '../../../../../src/experiments.fixtures.js';
import { prepareLaunch } from './launch.js';
import { readProgress } from './messages.js';
import { SparkSession } from './session.js';
import { sparkText } from './spark-engine.js';

/** A session with a shell script in the place of spark-sql. */
async function sessionWith(script, { timeout = 60, signal = new AbortController().signal, ...options } = {}) {
  const { folder: home, at } = project({ 'bin/spark-sql': `#!/bin/sh\n${script}\n` });
  chmodSync(at('bin/spark-sql'), 0o700);
  const launch = await prepareLaunch({ use: 'spark', home, ...options }, false);
  const session = new SparkSession(launch, { scratch: home, timeout, signal, progress() {} });
  onTestFinished(session.close);
  const isRunning = () => process.kill(session.child.pid, 0);
  return { session, isRunning };
}

const answer = `printf 'medvec.state\\tpassed\\nmedvec.state\\tready\\n'`;

test('a missing Spark is named, with the way to go without it', async () => {
  await expect(prepareLaunch({ use: 'spark', home: project().folder }, false)).rejects.toThrow(
    /Spark was not found.*SPARK_HOME.*remove `engine`/,
  );
});

test('arguments reach spark-sql as they were written', async () => {
  const awkward = `a b; $(echo c) "d'`;
  const { session } = await sessionWith(`printf 'medvec.row %s\\n' "$@"; ${answer}`, {
    master: 'local[2]',
    arguments: [awkward],
  });
  const args = await session.run('SELECT 1');
  expect([...args.slice(0, 2), args.at(-1)]).toEqual(['--master', 'local[2]', awkward]);
});

test('a literal holds nothing that SQL or spark-sql would act on', () => {
  expect(sparkText("a';\\$-\n")).toBe(String.raw`'a\u0027\u003b\u005c\u0024\u002d\u000a'`);
});

test('a Spark that dies gives its reason', async () => {
  const { session } = await sessionWith(
    'echo "WARN Utils: no matter" >&2; echo "JAVA_HOME is not set" >&2; exit 1',
  );
  await expect(session.run('SELECT 1')).rejects.toThrow('Spark failed. JAVA_HOME is not set');
});

test('a Spark that runs no task is given up on, and stopped', async () => {
  const { session, isRunning } = await sessionWith(
    `printf '\\r[Stage 0:>  (0 + 0) / 4]' >&2; exec sleep 600`,
    { timeout: 0.1 },
  );
  await expect(session.run('SELECT 1')).rejects.toThrow(/Spark ran no task for 0\.1 seconds/);
  expect(isRunning).toThrow(/ESRCH/);
});

test('an abort stops Spark', async () => {
  const { session, isRunning } = await sessionWith('exec sleep 600', { signal: AbortSignal.timeout(100) });
  await expect(session.run('SELECT 1')).rejects.toMatchObject({ name: 'TimeoutError' });
  expect(isRunning).toThrow(/ESRCH/);
});

test('the progress bar tells how many tasks are running', () => {
  const bars = '\r[Stage 1:> (0 + 0) / 4]\r[Stage 1:=> (1 + 2) / 4][Stage 2:> (0 + 1) / 8]';
  expect(readProgress(bars)).toEqual({ done: 1, running: 3, total: 12 });
});
