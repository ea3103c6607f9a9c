import { once } from 'node:events';
import { InputError } from '@medvec/core';
import { answerRows, listedPhrases, type Answer, type AnswerOptions, type Ranker } from '@medvec/normaliser';
import type { Services } from '@medvec/sdk';
import { Command } from 'commander';
import { answerText, loadNormaliser, normaliseFile } from '../normalise.js';
import { registryWith } from '../registry-with.js';
import { withServices } from '../services.js';
import {
  collect,
  formatNeighbours,
  loadVectors,
  systemOption,
  withVectorOptions,
  type VectorFlags,
} from '../terminal/concepts.js';
import { forceOption, positiveInteger, threadsOption, type Terminal } from '../terminal/terminal.js';
import { formatTable, oneLine } from '../terminal/text.js';

interface Flags extends VectorFlags {
  input?: string;
  column?: string;
  out?: string;
  force?: boolean;
  json?: boolean;
  k?: number;
  threshold?: number;
  vectors?: string;
  related?: number;
  system?: string[];
  conceptSystem?: string;
  plugin?: string[];
  threads?: number;
}

export function normaliseCommand(terminal: Terminal): Command {
  const command = new Command('normalise')
    .alias('normalize')
    .summary("map patients' own words to concepts")
    .description(
      'Ranks concepts for each phrase with a saved model. Phrases given as arguments are answered in a table, ' +
        'and those of a file as CSV.',
    )
    .argument('<model>', 'a saved model, such as normalisers/NAME in a run folder')
    .argument('[phrases...]', 'phrases, each in quotes')
    .option('--input <file>', 'a text file with a phrase on each line, or a table')
    .option('--column <name>', 'the column of phrases in the table (default: phrase)')
    .option('--out <file>', 'write a .csv, .tsv or .jsonl file instead of printing')
    .addOption(forceOption())
    .option('--json', 'give a JSON line for each phrase')
    .option('-k <n>', 'the most candidates for a phrase (default: 5, or 1 in CSV)', positiveInteger)
    .option('--threshold <p>', "the least probability of a candidate (default: the model's own)", Number)
    .option('--vectors <file>', 'an embedding in which to find the codes related to the best candidate')
    .option('--related <n>', 'how many related codes to list (default: 5)', positiveInteger)
    .addOption(systemOption())
    .option('--concept-system <name>', "the code system of the model's concepts, where they are bare codes");
  return withVectorOptions(command)
    .option(
      '--plugin <module>',
      'a plugin file or package that the model was fitted with; may be repeated',
      collect,
    )
    .addOption(threadsOption())
    .addHelpText(
      'after',
      '\nExamples:\n  medvec normalise MODEL "kills my stomach"\n' +
        '  medvec normalise MODEL --input reports.csv --column reaction --out coded.csv',
    )
    .action(async (folder: string, phrases: string[], flags: Flags) => {
      checkFlags(phrases, flags);
      const { input, column, out, json, k, threshold } = flags;
      const controls = { ...terminal.controls, threads: flags.threads };
      const plugins = flags.plugin && (await registryWith(flags.plugin)).list();
      const model = await loadNormaliser(folder, { ...controls, threshold, plugins });
      const options = { column, json, k, related: await relatedOf(flags, terminal) };
      if (out !== undefined) {
        await normaliseFile(model, input ?? phrases, out, { ...options, ...controls, force: flags.force });
        return terminal.say(`Wrote ${out}.`);
      }
      await withServices('normalise', controls, async (services) => {
        if (input === undefined && !json) return printTables(model, phrases, options, services, terminal);
        for await (const lines of answerText(model, input ?? phrases, options, services)) {
          terminal.print(lines.slice(0, -1), { exact: true });
          if (process.stdout.writableNeedDrain) await once(process.stdout, 'drain');
        }
      });
    });
}

function checkFlags(
  phrases: string[],
  { input, column, vectors, related, system, conceptSystem }: Flags,
): void {
  if (phrases.length > 0 === (input !== undefined))
    throw new InputError('Give either phrases or --input FILE.');
  if (column !== undefined && input === undefined) throw new InputError('--column needs --input FILE.');
  if (vectors === undefined && (related ?? system ?? conceptSystem) !== undefined) {
    throw new InputError('Say in which embedding to find related codes, with --vectors.');
  }
}

async function relatedOf(flags: Flags, terminal: Terminal): Promise<AnswerOptions['related']> {
  const { vectors, related: k, system, conceptSystem } = flags;
  if (vectors === undefined) return undefined;
  return { embedding: await loadVectors(vectors, flags, terminal), k, system, conceptSystem };
}

async function printTables(
  model: Ranker,
  phrases: string[],
  options: AnswerOptions,
  services: Services,
  { print }: Terminal,
) {
  for await (const rows of answerRows(model, listedPhrases(phrases), options, services)) {
    print(rows.map(({ answer }) => formatAnswer(answer)).join('\n\n'));
  }
}

function formatAnswer({ phrase, candidates, calibrated, related }: Answer): string {
  if (candidates.length === 0) return `"${oneLine(phrase)}"\nNo answer.`;
  const table = formatTable(
    [calibrated === false ? 'Uncalibrated' : 'Probability', 'Concept', 'Name'],
    candidates.map(({ concept, name, probability }) => [probability.toFixed(3), concept, name]),
  );
  const { name } = candidates[0];
  const codes = related?.length
    ? `Codes related to ${oneLine(name)}\n${formatNeighbours(related)}`
    : `The vectors have no codes related to ${oneLine(name)}.`;
  return `"${oneLine(phrase)}"\n${table}${related ? `\n\n${codes}` : ''}`;
}
