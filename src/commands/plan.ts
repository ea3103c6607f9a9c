import { Command } from 'commander';
import { planExperiment } from '../run-experiment.js';
import type { Terminal } from '../terminal/terminal.js';
import { formatTable } from '../terminal/text.js';
import { defaultFolder } from './run.js';

export function planCommand({ controls, print }: Terminal): Command {
  return new Command('plan')
    .description(
      'Lists the stages in the order in which they run, with their inputs. It runs and writes nothing.',
    )
    .argument('<file>', 'the experiment, in YAML')
    .option('--out <dir>', 'the run folder (default: runs/NAME beside the file NAME.yaml)')
    .option('--json', 'print JSON')
    .addHelpText('after', '\nExample:\n  medvec plan experiment.yaml --out runs/first')
    .action(async (file: string, { out = defaultFolder(file), json }: { out?: string; json?: boolean }) => {
      const stages = await planExperiment(file, { ...controls, out });
      const rows = stages.map(({ stage, inputs, files, reused }) => [
        stage,
        reused ? 'reuse' : 'run',
        [...inputs, ...files].join(', '),
      ]);
      print(json ? JSON.stringify(stages, null, 2) : formatTable(['stage', 'would', 'inputs'], rows));
    });
}
