import { existsSync, readdirSync, statSync } from 'node:fs';
import { countOf, InputError } from '@medvec/core';
import { simulateClaims } from '@medvec/simulator';
import { Command } from 'commander';
import { positiveInteger, type Terminal } from '../terminal/terminal.js';

export function simulateCommand({ controls: { signal, onProgress }, say }: Terminal): Command {
  return new Command('simulate')
    .description(
      'Writes simulated claims in which diseases go with their drugs, procedures and lab tests, ' +
        'and the labels, groups, types and may-treat pairs that describe them.',
    )
    .argument('<dir>', 'a new or empty folder')
    .option('--patients <n>', 'simulated patients, of about 100 rows each', positiveInteger, 10_000)
    .option('--diseases <n>', 'diseases, of about four codes each', positiveInteger, 500)
    .option('--seed <n>', 'the same seed gives the same files', positiveInteger, 1)
    .addHelpText('after', '\nExample:\n  medvec simulate data --patients 50000')
    .action(async (folder: string, options: { patients: number; diseases: number; seed: number }) => {
      if (existsSync(folder) && (!statSync(folder).isDirectory() || readdirSync(folder).length > 0)) {
        throw new InputError(
          `${folder} is not an empty folder. Choose a new one, so that nothing is replaced.`,
        );
      }
      const { patients, rows } = await simulateClaims(folder, {
        ...options,
        signal,
        progress: (task, done, total) =>
          onProgress({ type: 'progress', stage: 'simulate', task, done, total }),
      });
      say(`Wrote ${countOf(rows, 'row')} for ${countOf(patients, 'simulated patient')} to ${folder}.`);
    });
}
