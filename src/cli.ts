import { Command } from 'commander';
import { commands } from './command-list.js';
import { version } from './version.js';

export async function main(argv: string[]): Promise<void> {
  const program = new Command('medvec')
    .description("Learn, score and use embeddings of medical concepts, and map patients' own words to them.")
    .version(version)
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .addHelpText('after', '\nExit status: 0 on success, 2 for a fault in the config or data, 1 otherwise.')
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2));

  const named = argv[2] === 'help' ? argv[3] : argv[2];
  const listed = Object.entries(commands);
  const [, chosen] = listed.find(([name, { alias = name }]) => [name, alias].includes(named)) ?? [];
  if (chosen) return (await import('./run-command.js')).runCommand(program, chosen, argv);
  for (const [name, { summary }] of listed) program.command(name).summary(summary);
  program.parse(argv);
}
