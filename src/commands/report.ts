import { redrawReport } from '@medvec/runner';
import { Command } from 'commander';
import { withServices } from '../services.js';
import { forceOption, threadsOption, type Terminal } from '../terminal/terminal.js';

export function reportCommand({ controls, print }: Terminal): Command {
  return new Command('report')
    .description(
      'Draws report.html again from what a run folder holds, and prints its path. It reads no patient data.',
    )
    .argument('<dir>', 'a run folder')
    .option('--map <names...>', 'the embeddings to draw a map of (default: the two that lead in most scores)')
    .addOption(forceOption())
    .addOption(threadsOption())
    .addHelpText('after', '\nExample:\n  medvec report runs/first --map default mcemc')
    .action(
      async (
        folder: string,
        { map, force, threads }: { map?: string[]; force?: boolean; threads?: number },
      ) => {
        print(
          await withServices('report', { ...controls, threads }, (services) =>
            redrawReport(folder, { mapped: map, force }, services),
          ),
        );
      },
    );
}
