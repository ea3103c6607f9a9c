import { countOf } from '@medvec/core';
import { exportFormats, type ExportFormat } from '@medvec/vectors';
import { Command, Option } from 'commander';
import { exportEmbedding } from '../embedding-files.js';
import { loadVectors, withVectorOptions, type VectorFlags } from '../terminal/concepts.js';
import { forceOption, type Terminal } from '../terminal/terminal.js';

export function exportCommand(terminal: Terminal): Command {
  const command = new Command('export')
    .description(
      "Writes vectors as word2vec text or binary, as Parquet, or as the TensorBoard Projector's two files.",
    )
    .argument('<vectors>', 'a file of vectors')
    .requiredOption('--out <path>', 'a .txt, .bin or .parquet file, or a folder for the Projector')
    .addOption(forceOption())
    .addOption(new Option('--format <name>', 'where the name does not tell').choices(exportFormats));
  return withVectorOptions(command)
    .addHelpText(
      'after',
      '\nExamples:\n  medvec export vectors.txt --out vectors.parquet\n  medvec export vectors.txt --out projector --format projector',
    )
    .action(
      async (path: string, flags: VectorFlags & { out: string; format?: ExportFormat; force?: boolean }) => {
        const space = await loadVectors(path, flags, terminal);
        const files = await exportEmbedding(space, flags.out, {
          ...terminal.controls,
          format: flags.format,
          force: flags.force,
        });
        terminal.say(`Wrote ${countOf(space.keys.length, 'vector')} to ${files.join(' and ')}.`);
      },
    );
}
