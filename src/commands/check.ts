import { Command } from 'commander';
import { checkExperiment } from '../run-experiment.js';
import { formatChecked } from '../terminal/data-report.js';
import { threadsOption, type Terminal } from '../terminal/terminal.js';

export function checkCommand({ controls, print }: Terminal): Command {
  return new Command('check')
    .description(
      'Checks the config and reads the data, without training. Reports what was read, what was left out and why, ' +
        'how much of each ontology is covered, and the memory that training will need.',
    )
    .argument('<file>', 'the experiment, in YAML')
    .option('--json', 'print the report as JSON')
    .addOption(threadsOption())
    .addHelpText('after', '\nExample:\n  medvec check experiment.yaml')
    .action(async (file: string, { json, threads }: { json?: boolean; threads?: number }) => {
      const checked = await checkExperiment(file, { ...controls, threads });
      print(json ? JSON.stringify(checked, null, 2) : formatChecked(checked));
    });
}
