import { definePlugin, inject, injectable, Options, tokens, Type, type Static } from '@medvec/sdk';
import { CalibratedNormaliser, type Scorer } from '../../learning/calibrated-normaliser.js';
import { machineTrainer } from '../../learning/fit-coefficients.js';
import type { KernelMachine, Search } from '../../learning/kernel-machine.js';
import { machinePrior, machineScorer } from '../../learning/machine-scorer.js';
import { textTableOf } from '../../learning/text-table.js';
import type { TrainingSet } from '../../learning/training-set.js';
import { learnRules, quotesText, vocabularyOf } from '../../lexical/learn-rules.js';
import { Lexicon, type LexicalRules } from '../../lexical/lexicon.js';
import { checkLexical, lexicalOptions } from '../../lexical/options.js';
import { synonymGroups, Thesaurus, type SynonymGroups } from '../../lexical/thesaurus.js';
import { ModelServices } from '../../services.js';
import { Contrasts } from './contrasts.js';
import { NgramIndex, type IndexSettings } from './ngram-index.js';
import { termMark } from './text-features.js';
import { characterRuns, PieceTable, wholeTerms, WordPieces } from './word-pieces.js';

const options = Options({
  lexical: lexicalOptions({ spelling: false }),
  synonyms: Type.Boolean({
    default: true,
    description: `Match the reader's words for the same thing, such as "kidney" and "renal".`,
  }),
});

interface Encoding {
  rules: LexicalRules;
  vocabulary: string[];
  synonyms: SynonymGroups;
  index: IndexSettings;
  /** Absent before format 3, whose texts were cut at any root of four letters. */
  strictRoots?: boolean;
}

interface State extends Encoding {
  machine: KernelMachine;
}

const shape = { kernel: { linear: 0, square: 1, cube: 0 }, neighbours: 100 };
const indexSettings = { termShare: 0.3, budget: 30_000 };

/** A piece with more than this share of a search's postings is passed over. */
const commonestPiece = 1 / 6;

const priorOf = (means: number[], deviation: number) => means.map((mean) => ({ mean, deviation }));
/** For the runs of characters, the terms and the contrasts. Without examples, these are the weights. */
const furtherPrior = [
  ...priorOf([0.4, 0.4, -0.4, -0.5], 1),
  ...priorOf([0.2, 0.6, 1.7, 1.2], 1),
  ...priorOf([-1.9, -0.3, -1, -1], 0.5),
];

@injectable()
class NgramNormaliser extends CalibratedNormaliser<State> {
  protected readonly prior = machinePrior(
    { score: 4.5, nearest: 0.5, name: 0.5, density: 0.2, none: 4.4 },
    furtherPrior,
  );
  protected readonly leastSimilarity = 0.28;
  /** By their texts, which the models of all held-out parts share. */
  private readonly indexes = new WeakMap<string[], ReturnType<typeof indexesOf>>();

  constructor(
    @inject(tokens.options) private readonly settings: Static<typeof options>,
    @inject(ModelServices) services: ModelServices,
  ) {
    super(services);
  }

  protected async prepare(whole: TrainingSet) {
    const rules = await learnRules(this.settings.lexical, whole, this.services);
    const vocabulary = rules.languageModels ? [...vocabularyOf(rules, whole).used] : [];
    const synonyms = this.settings.synonyms ? synonymGroups(whole.language) : new Map<string, string[]>();
    const encoding = { rules, vocabulary, synonyms, index: indexSettings, strictRoots: true };
    const table = await textTableOf(whole, textEncoder(encoding), this.services);
    const { search } = await this.indexesOf(table.texts, indexSettings, shape.neighbours);
    const train = await machineTrainer(whole, table, shape, search, this.services);
    return async (training: TrainingSet) => ({ ...encoding, machine: await train(training) });
  }

  protected async scorer(state: State): Promise<Scorer> {
    const { machine } = state;
    const { search, tables, contrasts } = await this.indexesOf(
      machine.texts,
      state.index,
      machine.neighbours,
    );
    const textOf = textEncoder(state);
    const score = machineScorer(machine, search, [
      ...tables.map((table) => new WordPieces(table, machine, state.index.budget * commonestPiece)),
      contrasts,
    ]);
    return (phrases) => score(phrases.map(textOf));
  }

  protected holdsPhrases({ rules, machine }: State): boolean {
    return machine.examples.texts.length > 0 || quotesText(rules);
  }

  private indexesOf(texts: string[], settings: IndexSettings, k: number) {
    if (!this.indexes.has(texts)) this.indexes.set(texts, indexesOf(texts, settings, k, this.services));
    return this.indexes.get(texts)!;
  }
}

async function indexesOf(texts: string[], settings: IndexSettings, k: number, services: ModelServices) {
  const index = await NgramIndex.of(texts, settings, services);
  const search: Search = (queries, use) =>
    services.each(undefined, queries, (query, at) => use(index.nearest(query, k), at));
  const tables = [
    await PieceTable.of(texts, characterRuns, services),
    await PieceTable.of(texts, wholeTerms, services),
  ];
  return { search, tables, contrasts: new Contrasts(texts) };
}

function textEncoder({
  rules,
  vocabulary,
  synonyms,
  index,
  strictRoots = false,
}: Encoding): (phrase: string) => string {
  const lexicon = new Lexicon(rules, vocabulary);
  const thesaurus = new Thesaurus(synonyms, strictRoots);
  return (phrase) => {
    const words = lexicon.words(phrase);
    const stems = words.map((word) => lexicon.stem(word)).join(' ');
    return index.termShare > 0 ? stems + termMark + thesaurus.termsOf(words).join(' ') : stems;
  };
}

export const ngrams = definePlugin({
  kind: 'normaliser',
  name: 'ngrams',
  description:
    "Matches phrases by their spelling and synonyms, against the examples and the terminology's names.",
  options,
  check: checkLexical,
  create: (_, container) => container.resolve(NgramNormaliser),
});
