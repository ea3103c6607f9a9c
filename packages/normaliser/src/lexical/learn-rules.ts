import { expandPath, InputError, type Language } from '@medvec/sdk';
import { canonicalWords, formatCount, listOf, tally } from '@medvec/sdk/unstable';
import type { TrainingSet } from '../learning/training-set.js';
import type { ModelServices } from '../services.js';
import { addSentence, emptyLanguageModel, type LanguageModel } from './language-model.js';
import { Lexicon, type LexicalRules } from './lexicon.js';
import type { LexicalOptions } from './options.js';

/** About 300 MB of heap. */
const mostRuns = 3_000_000;
/** A word in fewer examples than this, and in no name, may be a slip. */
const examplesToTrust = 3;

/** Reads the user's mappings, and trains the language models. */
export async function learnRules(
  options: LexicalOptions,
  training: TrainingSet,
  services: ModelServices,
): Promise<LexicalRules> {
  const { stopWords, stem = Object.keys(training.language).length > 0 } = options;
  const rules: LexicalRules = {
    canonical: true,
    mappings: await readMappings(options, training.language, services),
    stopWords,
    stem,
  };
  if (!options.spelling) return rules;
  const lexicon = new Lexicon(rules);
  const languageModels = [emptyLanguageModel(3), emptyLanguageModel(2)];
  for (const [index, rows] of [training.examples, training.names].entries())
    await services.each('Counting words', rows, ({ phrase }) =>
      addSentence(languageModels[index], lexicon.expand(phrase)),
    );
  for (const [index, text] of listOf(options.languageModels).entries())
    languageModels.push(await readLanguageModel(text, index, lexicon, services));
  return { ...rules, languageModels };
}

/** Every word of the examples and names, and those of them that count as rightly spelled, whatever else knows them. */
export function vocabularyOf(rules: LexicalRules, { examples, names }: TrainingSet) {
  const lexicon = new Lexicon(rules);
  const counts = tally(examples.flatMap(({ phrase }) => lexicon.expand(phrase)));
  const common = [...counts.keys()].filter((word) => counts.get(word)! >= examplesToTrust);
  const trusted = new Set([...common, ...names.flatMap(({ phrase }) => lexicon.expand(phrase))]);
  return { used: new Set([...counts.keys(), ...trusted]), trusted: [...trusted] };
}

/** Whether the rules keep runs of words from the examples or from other text of the user's. */
export function quotesText({ languageModels }: LexicalRules): boolean {
  return languageModels !== undefined && (languageModels[0].counts.size > 0 || languageModels.length > 2);
}

async function readMappings(
  options: LexicalOptions,
  { abbreviations = {} }: Language,
  { tables }: ModelServices,
) {
  const builtIn = options.abbreviations ? Object.entries(abbreviations) : [];
  const own = new Map<string, string[]>();
  const option = ['lexical', 'mappings'];
  for (const path of listOf(options.mappings).flatMap(expandPath)) {
    const table = await tables.open(path, { expect: ['from', 'to'] });
    for await (const { cells, line } of table.rows(table.match(['from', 'to'], option))) {
      const [from, to] = [canonicalWords(cells[0]).join(' '), canonicalWords(cells[1])];
      if (!from || to.length === 0) {
        throw table.fault(
          line,
          'Both `from` and `to` need a letter or a digit. Mend or remove the row.',
          option,
        );
      }
      const earlier = own.get(from)?.join(' ');
      if (earlier && earlier !== to.join(' ')) {
        throw table.fault(line, `"${from}" is already mapped to "${earlier}". Keep one of the two.`, option);
      }
      own.set(from, to);
    }
  }
  return new Map([...builtIn.map(([from, to]) => [from, canonicalWords(to)] as const), ...own]);
}

async function readLanguageModel(
  { path, order }: { path: string; order: number },
  index: number,
  lexicon: Lexicon,
  { tables }: ModelServices,
): Promise<LanguageModel> {
  const model = emptyLanguageModel(order);
  for (const file of expandPath(path)) {
    for await (const line of tables.lines(file)) {
      const words = lexicon.expand(line);
      if (words.length > 0) addSentence(model, words);
      if (model.counts.size <= mostRuns) continue;
      throw new InputError(
        `${file} takes the language model past its limit of ${formatCount(mostRuns)} different runs of words. ` +
          'Lower `order`, or give it less text.',
        { option: ['lexical', 'languageModels', index] },
      );
    }
  }
  return model;
}
