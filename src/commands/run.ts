import { basename, dirname, extname, join } from 'node:path';
import { Gate } from '@medvec/core';
import { describeSummary } from '@medvec/report';
import { Command } from 'commander';
import { runExperiment } from '../run-experiment.js';
import { formatScores } from '../terminal/scores.js';
import { threadsOption, type Terminal } from '../terminal/terminal.js';

export function runCommand({ controls, print, say }: Terminal): Command {
  return new Command('run')
    .description(
      'Trains and scores what an experiment describes, writes the run folder, and prints the scores. ' +
        'Run again into the same folder, it redoes only what has changed.',
    )
    .argument('<file>', 'the experiment, in YAML')
    .option('--out <dir>', 'the run folder (default: runs/NAME beside the file NAME.yaml)')
    .addOption(threadsOption())
    .addHelpText('after', '\nExample:\n  medvec run experiment.yaml --out runs/first')
    .action(async (file: string, options: { out?: string; threads?: number }) => {
      const out = options.out ?? defaultFolder(file);
      const run = await runExperiment(file, { ...controls, ...options, out });
      for (const [name, summary] of Object.entries(run.sources))
        say(`sources.${name}: ${describeSummary(summary, Gate.open)}`);
      if (run.scores.length > 0) print(formatScores(run));
      say(`The run is in ${out}. Open ${join(out, 'report.html')} to look at it.`);
    });
}

export function defaultFolder(file: string): string {
  return join(dirname(file), 'runs', basename(file, extname(file)));
}
