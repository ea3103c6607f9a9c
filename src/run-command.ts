import { inspect } from 'node:util';
import { codeOf, isInputError, messageOf } from '@medvec/core';
import { CommanderError, type Command } from 'commander';
import type { ListedCommand } from './command-list.js';
import { createTerminal, type Terminal } from './terminal/terminal.js';

/** How long a stage gets to stop by itself after Ctrl-C. */
const graceMilliseconds = 3_000;

/** Adds the one command to the program and runs it. */
export async function runCommand(program: Command, command: ListedCommand, argv: string[]): Promise<void> {
  const interruption = listenForInterruption();
  const terminal = createTerminal(interruption);
  interruption.addEventListener('abort', () => terminal.say('Interrupted.'));
  // The reader has all it wants, as with `| head`.
  process.stdout.on('error', (error) => process.exit(codeOf(error) === 'EPIPE' ? 0 : 1));

  program.addCommand((await command.load())(terminal).exitOverride());
  try {
    await program.parseAsync(argv);
  } catch (error) {
    process.exitCode = explain(error, interruption, terminal);
  }
}

/** Says what went wrong, and gives the exit status. */
function explain(error: unknown, interruption: AbortSignal, { say }: Terminal): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (interruption.aborted) return 1;
  say(messageOf(error));
  if (isInputError(error)) return 2;
  say(process.env.MEDVEC_DEBUG ? inspect(error) : '\nSet MEDVEC_DEBUG=1 to see where this happened.');
  return 1;
}

/** Scratch files are removed on exit too, so a stage that will not stop can be left behind. */
function listenForInterruption(): AbortSignal {
  const controller = new AbortController();
  const interrupt = () => {
    if (controller.signal.aborted) process.exit(1);
    controller.abort();
    setTimeout(() => process.exit(1), graceMilliseconds).unref();
  };
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, interrupt);
  return controller.signal;
}
