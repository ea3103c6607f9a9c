import { InputError, type Candidate } from '@medvec/core';
import type { Answer, AnswerOptions } from '@medvec/coding';
import { Command, Option } from 'commander';
import { answerAll, answerText, normaliseFile } from '../normalise.js';
import { withServices } from '../services.js';
import {
  formatNeighbours,
  loadVectors,
  systemOption,
  withVectorOptions,
  type VectorFlags,
} from '../terminal/concepts.js';
import { loadSavedModel, printLines, withModelOptions, type ModelFlags } from '../terminal/saved-model.js';
import { forceOption, positiveInteger, type Terminal } from '../terminal/terminal.js';
import { formatTable, oneLine } from '../terminal/text.js';

interface Flags extends VectorFlags, ModelFlags {
  input?: string;
  column?: string;
  out?: string;
  force?: boolean;
  json?: boolean;
  k?: number;
  sort?: 'doubt';
  merge?: boolean;
  vectors?: string;
  related?: number;
  system?: string[];
  conceptSystem?: string;
}

export function normaliseCommand(terminal: Terminal): Command {
  const command = new Command('normalise')
    .alias('normalize')
    .description(
      'Codes each phrase with a saved model, automatically where it is sure and else for review. Phrases given ' +
        'as arguments are answered in a table, and those of a file as CSV.',
    )
    .argument('<model>', 'a saved model, such as normalisers/NAME in a run folder')
    .argument('[phrases...]', 'phrases, each in quotes')
    .option('--input <file>', 'a text file with a phrase on each line, or a table')
    .option('--column <name>', 'the column of phrases in the table (default: phrase)')
    .option('--out <file>', 'write a .csv, .tsv or .jsonl file instead of printing')
    .addOption(forceOption())
    .option('--json', 'give a JSON line for each phrase')
    .option('-k <n>', 'the most candidates for a phrase (default: 5, or 1 in CSV)', positiveInteger)
    .addOption(new Option('--sort <order>', 'put the least sure answers first').choices(['doubt']))
    .option('--merge', 'give each phrase once, with its count in place of the other columns')
    .option('--overrides <file>', "decided phrases, or a reviewed output, to add to the model's own")
    .option('--vectors <file>', 'an embedding in which to find the codes related to the best candidate')
    .option('--related <n>', 'how many related codes to list (default: 5)', positiveInteger)
    .addOption(systemOption())
    .option('--concept-system <name>', "the code system of the model's concepts, where they are bare codes");
  return withModelOptions(withVectorOptions(command), 'candidate')
    .addHelpText(
      'after',
      '\nExamples:\n  medvec normalise MODEL "kills my stomach"\n' +
        '  medvec normalise MODEL --input reports.csv --column reaction --out coded.csv',
    )
    .action(async (folder: string, phrases: string[], flags: Flags) => {
      checkFlags(phrases, flags);
      const { input, column, out, json, k, sort, merge } = flags;
      const controls = { ...terminal.controls, threads: flags.threads };
      const model = await loadSavedModel(folder, flags, terminal);
      const options = { column, json, k, sort, merge, related: await relatedOf(flags, terminal) };
      if (out !== undefined) {
        await normaliseFile(model, input ?? phrases, out, { ...options, ...controls, force: flags.force });
        return terminal.say(`Wrote ${out}.`);
      }
      await withServices('normalise', controls, async (services) => {
        if (input !== undefined || json)
          return printLines(answerText(model, input ?? phrases, options, services), terminal);
        for await (const rows of (await answerAll(model, phrases, options, services)).batches) {
          terminal.print(rows.map(({ answer }) => formatAnswer(answer)).join('\n\n'));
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

function verdictOf({ status, overridden }: Answer): string {
  if (overridden) return 'Automatic, by your overrides.';
  return status === 'auto' ? 'Automatic.' : 'For review. These are suggestions.';
}

function formatAnswer(answer: Answer): string {
  const { phrase, candidates, negated, findings, uncoded, calibrated, related } = answer;
  const listed = (all: Candidate[]) =>
    all
      .map(({ concept, name, probability }) => oneLine(`${name} (${concept}, ${probability.toFixed(3)})`))
      .join('; ');
  const table = formatTable(
    [calibrated === false ? 'Uncalibrated' : 'Probability', 'Concept', 'Name'],
    candidates.map(({ concept, name, probability }) => [probability.toFixed(3), concept, name]),
  );
  const lines = [`"${oneLine(phrase)}"`];
  if (candidates.length > 0) lines.push(verdictOf(answer), table);
  const { term, organClass } = candidates.at(0) ?? {};
  if (term) lines.push(oneLine(`Term: ${term.name} (${term.concept})`));
  if (organClass) lines.push(oneLine(`Organ class: ${organClass.name} (${organClass.concept})`));
  if (findings) lines.push(`${findings.length} complaints: ${listed(findings)}`);
  if (negated.length > 0) lines.push(`Negated: ${listed(negated)}`);
  if (lines.length === 1) lines.push(answer.overridden ? 'Not an event, by your overrides.' : 'No answer.');
  else if (uncoded.length > 0) lines.push(oneLine(`Not coded: ${uncoded.join('; ')}`));
  if (related && candidates.length > 0) {
    const name = oneLine(candidates[0].name);
    lines.push(
      '',
      related.length > 0
        ? `Codes related to ${name}\n${formatNeighbours(related)}`
        : `The vectors have no codes related to ${name}.`,
    );
  }
  return lines.join('\n');
}
