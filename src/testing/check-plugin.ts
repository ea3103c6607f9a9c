import { isDeepStrictEqual } from 'node:util';
import { isInputError, messageOf, type Plugin } from '@medvec/core';
import { filesAt, hashFile } from '@medvec/runner';
import { exercises, type Exercise } from './exercises.js';
import { startPlugin, type StartOptions } from './start-plugin.js';

/**
 * The conformance kit. It runs a plugin of any kind on small inputs, and rejects with every rule that it breaks.
 * @param options As they would stand beside `use`. Any files that they name should be small.
 */
export async function checkPlugin(
  plugin: Plugin,
  options: object = {},
  start: Pick<StartOptions, 'folder' | 'plugins' | 'stages'> = {},
): Promise<void> {
  const attempt: Attempt = async (controls, use) => {
    const started = await startPlugin(plugin, options, { ...start, ...controls });
    try {
      const prepare = exercises[plugin.kind] as (
        product: unknown,
        plugin: Plugin,
      ) => Exercise | Promise<Exercise>;
      const hashInputs = () => Promise.all(started.paths.flatMap(filesAt).map((path) => hashFile(path)));
      const before = await hashInputs();
      const exercise = await prepare(started.product, plugin);
      const isUntouched = async () =>
        (await exercise.isUntouched()) && isDeepStrictEqual(await hashInputs(), before);
      return await use({ ...exercise, isUntouched });
    } finally {
      await started.close();
    }
  };

  const first = await outcomeAt(1, attempt);
  const second = await outcomeAt(2, attempt);
  const faults = [
    !(await refusesUnknownOption(plugin, options, start)) &&
      'It accepts an option that it does not know, so a typo would go unnoticed. Set "additionalProperties: false".',
    !isDeepStrictEqual(first.result, second.result) &&
      'The same seed gave different results on one thread and on two. Take all random numbers from tokens.random.',
    !(first.isUntouched && second.isUntouched) && 'It changed its inputs, which other stages share.',
    !isFinite(first.result) && 'Its result holds NaN or an infinity.',
    !(await stopsWhenCancelled(attempt)) &&
      'It went on after the run was cancelled. Asynchronous work must call throwIfAborted() on tokens.signal.',
  ].filter(Boolean);
  if (faults.length > 0) {
    throw new Error([`The ${plugin.kind} "${plugin.name}" does not conform:`, ...faults].join('\n- '));
  }
}

type Attempt = <Value>(controls: StartOptions, use: (exercise: Exercise) => Promise<Value>) => Promise<Value>;

function outcomeAt(threads: number, attempt: Attempt): Promise<{ result: unknown; isUntouched: boolean }> {
  return attempt({ threads }, async (exercise) => ({
    result: await exercise.inspect(await exercise.work()),
    isUntouched: await exercise.isUntouched(),
  }));
}

async function refusesUnknownOption(plugin: Plugin, options: object, start: StartOptions): Promise<boolean> {
  try {
    await (await startPlugin(plugin, { ...options, noSuchOption: true }, start)).close();
    return false;
  } catch (error) {
    return isInputError(error) && messageOf(error).includes('noSuchOption');
  }
}

/** Work that never waits cannot hear a signal. The runner looks before and after it. */
function stopsWhenCancelled(attempt: Attempt): Promise<boolean> {
  const controller = new AbortController();
  return attempt({ signal: controller.signal }, async (exercise) => {
    controller.abort();
    try {
      const answer = exercise.work();
      return (await answer) === answer;
    } catch {
      return true;
    }
  });
}

function isFinite(value: unknown): boolean {
  if (typeof value === 'number') return Number.isFinite(value);
  return typeof value !== 'object' || value === null || Object.values(value).every(isFinite);
}
