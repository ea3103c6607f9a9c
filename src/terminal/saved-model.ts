import { once } from 'node:events';
import type { FittedModel } from '@medvec/coding';
import type { Command } from 'commander';
import { loadNormaliser } from '../normalise.js';
import { registryWith } from '../registry-with.js';
import { collect } from './concepts.js';
import { threadsOption, type Terminal } from './terminal.js';

export interface ModelFlags {
  threshold?: number;
  overrides?: string;
  column?: string;
  plugin?: string[];
  threads?: number;
}

/** The options of a command that opens a saved normaliser. */
export function withModelOptions(command: Command, answer: string): Command {
  return command
    .option('--threshold <p>', `the least probability of a ${answer} (default: the model's own)`, Number)
    .option(
      '--plugin <module>',
      'a plugin file or package that the model was fitted with; may be repeated',
      collect,
    )
    .addOption(threadsOption());
}

export async function loadSavedModel(
  folder: string,
  { threshold, overrides, column, plugin, threads }: ModelFlags,
  { controls }: Terminal,
): Promise<FittedModel> {
  const plugins = plugin && (await registryWith(plugin)).list();
  return loadNormaliser(folder, { ...controls, threads, threshold, overrides, column, plugins });
}

/** Prints pieces of whole lines as they are, and no faster than they are read. */
export async function printLines(pieces: AsyncIterable<string>, terminal: Terminal): Promise<void> {
  for await (const lines of pieces) {
    terminal.print(lines.slice(0, -1), { exact: true });
    if (process.stdout.writableNeedDrain) await once(process.stdout, 'drain');
  }
}
