import { inspect } from 'node:util';
import { codeOf, isInputError, messageOf } from '@medvec/core';
import { Command, CommanderError } from 'commander';
import { createTerminal, type Terminal } from './terminal/terminal.js';
import { version } from './version.js';

const commands = {
  // Experiments
  init: async () => (await import('./commands/init.js')).initCommand,
  run: async () => (await import('./commands/run.js')).runCommand,
  check: async () => (await import('./commands/check.js')).checkCommand,
  plan: async () => (await import('./commands/plan.js')).planCommand,
  events: async () => (await import('./commands/events.js')).eventsCommand,
  counts: async () => (await import('./commands/counts.js')).countsCommand,
  report: async () => (await import('./commands/report.js')).reportCommand,
  // Using what they made
  neighbours: async () => (await import('./commands/neighbours.js')).neighboursCommand,
  analogy: async () => (await import('./commands/analogy.js')).analogyCommand,
  drift: async () => (await import('./commands/drift.js')).driftCommand,
  expand: async () => (await import('./commands/expand.js')).expandCommand,
  patients: async () => (await import('./commands/patients.js')).patientsCommand,
  similar: async () => (await import('./commands/similar.js')).similarCommand,
  export: async () => (await import('./commands/export.js')).exportCommand,
  normalise: async () => (await import('./commands/normalise.js')).normaliseCommand,
  annotate: async () => (await import('./commands/annotate.js')).annotateCommand,
  // For trying and extending medvec
  simulate: async () => (await import('./commands/simulate.js')).simulateCommand,
  plugins: async () => (await import('./commands/plugins.js')).pluginsCommand,
  schema: async () => (await import('./commands/schema.js')).schemaCommand,
};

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
    .version(version)
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .addHelpText('after', '\nExit status: 0 on success, 2 for a fault in the config or data, 1 otherwise.')
    .exitOverride();
  for (const command of await loadCommands(argv[2])) program.addCommand(command(terminal).exitOverride());

  try {
    await program.parseAsync(argv);
  } catch (error) {
    process.exitCode = explain(error, interruption, terminal);
  }
}

/** Loading every command takes longer than a short one runs, so only help and misspellings do. */
function loadCommands(name: string | undefined) {
  const all = Object.entries(commands);
  const named = all.filter(([own]) => own === name);
  return Promise.all((named.length > 0 ? named : all).map(([, load]) => load()));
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
