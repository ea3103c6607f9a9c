import type { FeatureOptions } from '@medvec/patients';
import { countOf } from '@medvec/core';
import { poolings } from '@medvec/vectors';
import { Command } from 'commander';
import { writePatientFeatures } from '../patients.js';
import { patientOptions, withPatientOptions, type PatientFlags } from '../terminal/patients.js';
import { forceOption, positiveInteger, type Terminal } from '../terminal/terminal.js';

export function patientsCommand(terminal: Terminal): Command {
  return withPatientOptions(new Command('patients'))
    .description("Pools the vectors of each patient's distinct concepts into a row of features.")
    .requiredOption('--out <file>', 'a .csv, .tsv or .parquet file')
    .addOption(forceOption())
    .option(
      '--pooling <names>',
      `one of ${poolings.join(', ')}, or several, such as unit,max,min, which predicts best (default: mean)`,
      (names, earlier: string[] = []) => [...earlier, ...names.split(',').map((name) => name.trim())],
    )
    .option(
      '--half-life <days>',
      'for decay, the days in which a weight halves (default: 365)',
      positiveInteger,
    )
    .addHelpText(
      'after',
      '\nExample:\n  medvec patients experiment.yaml --vectors vectors.txt --index-date 2010-01-01 --out features.csv',
    )
    .action(async (file: string, flags: PatientFlags & FeatureOptions & { force?: boolean }) => {
      const { out, force, pooling, halfLife } = flags;
      const options = await patientOptions(flags, terminal);
      const { patients, rows } = await writePatientFeatures(file, {
        ...options,
        out,
        force,
        pooling,
        halfLife,
      });
      terminal.say(
        `Wrote ${rows > patients ? `${countOf(rows, 'row')} of ` : ''}${countOf(patients, 'patient')} to ${out}.`,
      );
    });
}
