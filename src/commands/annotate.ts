import { InputError, type Mention } from '@medvec/core';
import { Command } from 'commander';
import { annotate, annotateFile, annotationText } from '../annotate.js';
import { withServices } from '../services.js';
import { loadSavedModel, printLines, withModelOptions, type ModelFlags } from '../terminal/saved-model.js';
import { forceOption, type Terminal } from '../terminal/terminal.js';
import { formatTable } from '../terminal/text.js';

interface Flags extends ModelFlags {
  input?: string;
  column?: string;
  out?: string;
  force?: boolean;
  json?: boolean;
}

export function annotateCommand(terminal: Terminal): Command {
  const command = new Command('annotate')
    .description(
      'Finds the concepts of a saved model in running text, with their offsets, and whether each is negated, in ' +
        'the past, uncertain or about someone else. Texts given as arguments are answered in a table, and those of a file as CSV.',
    )
    .argument('<model>', 'a saved model, such as normalisers/NAME in a run folder')
    .argument('[texts...]', 'texts, each in quotes')
    .option('--input <file>', 'a text file with a document on each line, a table, or a PubTator file')
    .option('--column <name>', 'the column of texts in the table (default: text)')
    .option('--out <file>', 'write a .csv, .tsv or .jsonl file instead of printing')
    .addOption(forceOption())
    .option('--json', 'give a JSON line for each document');
  return withModelOptions(command, 'mention')
    .addHelpText(
      'after',
      '\nExamples:\n  medvec annotate MODEL "No chest pain. Her mother had type 2 diabetes."\n' +
        '  medvec annotate MODEL --input notes.csv --column note --out mentions.csv',
    )
    .action(async (folder: string, texts: string[], flags: Flags) => {
      const { input, column, out, json, force, threads } = flags;
      if (texts.length > 0 === (input !== undefined))
        throw new InputError('Give either texts or --input FILE.');
      if (column !== undefined && input === undefined) throw new InputError('--column needs --input FILE.');
      const controls = { ...terminal.controls, threads };
      const model = await loadSavedModel(folder, flags, terminal);
      if (!model.gazetteer) {
        terminal.say(
          'This model knows one name for each concept. Fit it anew to find its synonyms and examples too.',
        );
      }
      if (out !== undefined) {
        await annotateFile(model, input ?? texts, out, { column, json, force, ...controls });
        terminal.say(`Wrote ${out}.`);
      } else if (input === undefined && !json) {
        terminal.print(
          (await annotate(model, texts)).map(({ mentions }) => formatMentions(mentions)).join('\n\n'),
        );
      } else {
        await withServices('annotate', controls, (services) =>
          printLines(annotationText(model, input ?? texts, { column, json }, services), terminal),
        );
      }
    });
}

function formatMentions(mentions: Mention[]): string {
  if (mentions.length === 0) return 'No mention.';
  const contextOf = ({ negated, past, hypothetical, uncertain, someoneElse }: Mention) =>
    Object.entries({ negated, past, hypothetical, uncertain, 'someone else': someoneElse })
      .flatMap(([word, holds]) => (holds ? [word] : []))
      .join(', ');
  const hasSections = mentions.some(({ section }) => section !== null);
  return formatTable(
    [
      'Start',
      'End',
      'Text',
      'Concept',
      'Name',
      'Probability',
      'Context',
      ...(hasSections ? ['Section'] : []),
    ],
    mentions.map((mention) => {
      const { start, end, text, concept, name, probability } = mention;
      const cells = [
        String(start),
        String(end),
        text,
        concept,
        name,
        probability.toFixed(3),
        contextOf(mention),
      ];
      return hasSections ? [...cells, mention.section ?? ''] : cells;
    }),
  );
}
