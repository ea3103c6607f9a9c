import { Command } from 'commander';
import {
  describeLackOfEvidence,
  formatNeighbours,
  loadVectors,
  named,
  systemOption,
  withVectorOptions,
  type VectorFlags,
} from '../terminal/concepts.js';
import { positiveInteger, type Terminal } from '../terminal/terminal.js';

interface Flags extends VectorFlags {
  k: number;
  system?: string[];
  json?: boolean;
}

export function analogyCommand(terminal: Terminal): Command {
  const command = new Command('analogy')
    .description(
      'Lists the concepts nearest to C − A + B. Each is a key, a code, or quoted words of a label.',
    )
    .argument('<vectors>', 'a file of vectors')
    .argument('<a>', 'such as a drug')
    .argument('<b>', 'such as a disease that it treats')
    .argument('<c>', 'such as another drug')
    .option('-k <n>', 'how many to list', positiveInteger, 10)
    .addOption(systemOption())
    .option('--json', 'print JSON');
  return withVectorOptions(command)
    .addHelpText(
      'after',
      '\nExample:\n  medvec analogy vectors.txt metformin 250.00 levothyroxine --system ICD9CM',
    )
    .action(async (path: string, a: string, b: string, c: string, flags: Flags) => {
      const space = await loadVectors(path, flags, terminal);
      const answers = space.analogy(a, b, c, { k: flags.k, system: flags.system });
      for (const concept of [a, b, c].filter((concept) => !space.hasEvidence(concept)))
        terminal.say(describeLackOfEvidence(space.find(concept), space));
      if (flags.json) return terminal.print(JSON.stringify(answers, null, 2));
      const [from, to, start] = [a, b, c].map((concept) => named(space.find(concept), space.labels));
      terminal.print(`${from}\nis to ${to}\nas ${start} is to\n\n${formatNeighbours(answers)}`);
    });
}
