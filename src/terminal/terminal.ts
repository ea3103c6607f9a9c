import type { RunEvent } from '@medvec/runner';
import { InvalidArgumentError, Option } from 'commander';
import { ProgressDisplay } from './progress-display.js';
import { printable } from './text.js';

/** What a command has of the outside world. */
export interface Terminal {
  /** The options that tie a run or its services to Ctrl-C and to the progress display. */
  controls: { signal: AbortSignal; onProgress: (event: RunEvent) => void };
  /** A result, on standard output. A line end is added. `exact` data keeps its control characters in a pipe. */
  print: (text: string, options?: { exact?: boolean }) => void;
  /** A message, on standard error. */
  say: (text: string) => void;
}

export function createTerminal(signal: AbortSignal): Terminal {
  const display = new ProgressDisplay(process.stderr);
  process.once('exit', () => display.clear());
  return {
    controls: { signal, onProgress: (event) => display.show(event) },
    print(text, { exact } = {}) {
      display.clear();
      process.stdout.write(`${exact && !process.stdout.isTTY ? text : printable(text)}\n`);
    },
    say: (text) => display.line(text),
  };
}

/** Reads an argument such as `-k 10`. */
export function positiveInteger(text: string): number {
  if (!/^[1-9]\d{0,14}$/.test(text)) throw new InvalidArgumentError('It must be a whole number, 1 or more.');
  return Number(text);
}

export function forceOption(): Option {
  return new Option(
    '--force',
    'replace a file that was changed, or that this command did not write; never an input',
  );
}

export function threadsOption(): Option {
  return new Option(
    '--threads <n>',
    'threads to use; results do not depend on it (default: all cores)',
  ).argParser(positiveInteger);
}
