import { inspect } from 'node:util';
import { codeOf, isInputError, messageOf } from '@medvec/core';
import { Command, CommanderError } from 'commander';
import { builtIns } from './built-ins.js';
import { analogyCommand } from './commands/analogy.js';
import { annotateCommand } from './commands/annotate.js';
import { checkCommand } from './commands/check.js';
import { countsCommand } from './commands/counts.js';
import { eventsCommand } from './commands/events.js';
import { driftCommand } from './commands/drift.js';
import { expandCommand } from './commands/expand.js';
import { exportCommand } from './commands/export.js';
import { initCommand } from './commands/init.js';
import { neighboursCommand } from './commands/neighbours.js';
import { normaliseCommand } from './commands/normalise.js';
import { patientsCommand } from './commands/patients.js';
import { planCommand } from './commands/plan.js';
import { pluginsCommand } from './commands/plugins.js';
import { reportCommand } from './commands/report.js';
import { runCommand } from './commands/run.js';
import { schemaCommand } from './commands/schema.js';
import { similarCommand } from './commands/similar.js';
import { simulateCommand } from './commands/simulate.js';
import { createTerminal, type Terminal } from './terminal/terminal.js';

const commands = [
  // Experiments
  initCommand,
  runCommand,
  checkCommand,
  planCommand,
  eventsCommand,
  countsCommand,
  reportCommand,
  // Using what they made
  neighboursCommand,
  analogyCommand,
  driftCommand,
  expandCommand,
  patientsCommand,
  similarCommand,
  exportCommand,
  normaliseCommand,
  annotateCommand,
  // For trying and extending medvec
  simulateCommand,
  pluginsCommand,
  schemaCommand,
];

/** How long a stage gets to stop by itself after Ctrl-C. */
const graceMilliseconds = 3_000;

export async function main(argv: string[]): Promise<void> {
  const interruption = listenForInterruption();
  const terminal = createTerminal(interruption);
  interruption.addEventListener('abort', () => terminal.say('Interrupted.'));
  // The reader has all it wants, as with `| head`.
  process.stdout.on('error', (error) => process.exit(codeOf(error) === 'EPIPE' ? 0 : 1));

  const program = new Command('medvec')
    .description("Learn, score and use embeddings of medical concepts, and map patients' own words to them.")
    .version(builtIns.version)
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .addHelpText('after', '\nExit status: 0 on success, 2 for a fault in the config or data, 1 otherwise.')
    .exitOverride();
  for (const command of commands) program.addCommand(command(terminal).exitOverride());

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
