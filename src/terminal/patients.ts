import { InputError } from '@medvec/core';
import { Option, type Command } from 'commander';
import { collect, loadVectors, withVectorOptions, type VectorFlags } from './concepts.js';
import { threadsOption, type Terminal } from './terminal.js';

export interface PatientFlags extends VectorFlags {
  source?: string;
  vectors: string;
  indexDate?: string;
  indexDates?: string;
  patientColumn?: string[];
  dateColumn?: string;
  dateFormat?: string;
  lookBack?: string[];
  gap?: string;
  threads?: number;
}

/** Adds the argument and options of the commands that read patients. */
export function withPatientOptions(command: Command): Command {
  command
    .argument('<file>', 'the experiment, in YAML')
    .option('--source <name>', 'the source to read, if the experiment has several')
    .requiredOption('--vectors <file>', 'a file of vectors')
    .addOption(
      new Option('--index-date <YYYY-MM-DD>', 'use nothing known on or after this day').conflicts(
        'indexDates',
      ),
    )
    .option('--index-dates <file>', 'a table of patient and date, for index dates of their own')
    .option('--patient-column <name>', "that table's column of ids; may be repeated", collect)
    .option('--date-column <name>', "that table's column of dates")
    .option('--date-format <format>', "that table's dateFormat, such as DD/MM/YYYY")
    .option(
      '--look-back <time>',
      'use nothing older than this at the index date, such as "365 days"',
      collect,
    )
    .option('--gap <time>', 'use nothing from this long before the index date on, such as "30 days"');
  return withVectorOptions(command).addOption(threadsOption());
}

export async function patientOptions(flags: PatientFlags, terminal: Terminal) {
  const { source, threads, indexDates: path, patientColumn: patient, dateColumn: date, dateFormat } = flags;
  if (path === undefined && (patient ?? date ?? dateFormat) !== undefined) {
    throw new InputError(
      '--patient-column, --date-column and --date-format describe the table of --index-dates.',
    );
  }
  return {
    ...terminal.controls,
    threads,
    source,
    lookBack: flags.lookBack,
    gap: flags.gap,
    vectors: await loadVectors(flags.vectors, flags, terminal),
    indexDate: path === undefined ? flags.indexDate : { path, patient, date, dateFormat },
  };
}
