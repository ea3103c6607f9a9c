import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { python } from './python.js';

export type Figures = Record<string, number>;

/** The cost of the whole call, unless it returned `seconds` and `cpuSeconds` of its own, and its other figures. */
export type Outcome = Figures & { seconds: number; cpuSeconds: number; peakBytes: number };

/** A function to call in a process of its own. Loading its module is not timed. */
export interface Entrant {
  name: string;
  command: string[];
  input: object;
}

/** `work` must be exported under its own name by `module`, which is usually `import.meta.url`. */
export function ours<Input extends object>(
  name: string,
  module: string,
  work: (input: Input) => Figures | void | Promise<Figures | void>,
  input: Input,
): Entrant {
  const call = join(import.meta.dirname, 'call.ts');
  return {
    name,
    input,
    command: [process.execPath, '--import', import.meta.resolve('tsx'), call, module, work.name],
  };
}

/** `target` is `module.function` in bench/peers. It takes `input` as keyword arguments. */
export function peer(name: string, target: string, input: object): Entrant {
  return { name, input, command: [python(), join(import.meta.dirname, 'call.py'), ...target.split('.')] };
}

export async function runEntrant(
  { name, command, input }: Entrant,
  folder: string,
  threads: number,
): Promise<Outcome> {
  const [request, answer] = [join(folder, '.request.json'), join(folder, '.answer.json')];
  await writeFile(request, JSON.stringify(input));
  const limits = { OMP_NUM_THREADS: String(threads), OPENBLAS_NUM_THREADS: String(threads) };
  // A process starts with its parent's peak memory as its own, so a shell stands in between.
  const child = spawn('sh', ['-c', '"$@"; exit', 'sh', ...command, request, answer], {
    env: { ...process.env, ...limits },
    stdio: ['ignore', process.stderr, process.stderr],
  });
  const [status] = (await once(child, 'exit')) as [number | null];
  if (status !== 0) throw new Error(`${name} ended with status ${status}.`);
  return JSON.parse(await readFile(answer, 'utf8')) as Outcome;
}
