import { countOf } from '@medvec/core';
import { Command } from 'commander';
import { initExperiment } from '../init-experiment.js';
import { forceOption, type Terminal } from '../terminal/terminal.js';

export function initCommand({ controls, say }: Terminal): Command {
  return new Command('init')
    .description(
      'Looks at a folder or file of coded events and writes a commented experiment. It recognises the known layouts, ' +
        'and elsewhere goes by the names and first rows of the columns. What it cannot know it writes as CHOOSE.',
    )
    .argument('<path>', 'a folder, a file or a quoted glob')
    .option('--out <file>', 'the new file to write', 'experiment.yaml')
    .addOption(forceOption())
    .addHelpText('after', '\nExample:\n  medvec init mimic-iv/')
    .action(async (path: string, { out, force }: { out: string; force?: boolean }) => {
      const { layout, choices, unread } = await initExperiment(path, { ...controls, out, force });
      say(`Wrote ${out}${layout ? `, for the layout ${layout}` : ''}.`);
      if (unread.length > 0)
        say(`It leaves out ${countOf(unread.length, 'file')}, such as ${unread.slice(0, 5).join(', ')}.`);
      if (choices > 0) say(`It leaves ${countOf(choices, 'choice')} to you, marked CHOOSE.`);
      say(`Next: medvec check ${out}`);
    });
}
