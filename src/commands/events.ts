import { countOf } from '@medvec/core';
import { Command } from 'commander';
import { exportEvents } from '../patients.js';
import { forceOption, threadsOption, type Terminal } from '../terminal/terminal.js';

export function eventsCommand({ controls, say }: Terminal): Command {
  return new Command('events')
    .description(
      "Writes a row for each patient, day and concept, after recoding and before minPatients. It is patient data, which only the file's owner can read.",
    )
    .argument('<file>', 'the experiment, in YAML')
    .option('--source <name>', 'the source to read, if the experiment has several')
    .requiredOption('--out <file>', 'a .parquet, .csv or .tsv file')
    .addOption(forceOption())
    .addOption(threadsOption())
    .addHelpText('after', '\nExample:\n  medvec events experiment.yaml --source visits --out events.parquet')
    .action(async (file: string, flags: Parameters<typeof exportEvents>[1]) => {
      const { events, patients } = await exportEvents(file, { ...controls, ...flags });
      say(`Wrote ${countOf(events, 'event')} of ${countOf(patients, 'patient')} to ${flags.out}.`);
    });
}
