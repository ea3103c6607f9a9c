import { definePlugin, inject, injectable, Options, tokens } from '@medvec/sdk';
import { rowsOf } from '@medvec/sdk/kernels';
import type { Static } from 'typebox';
import { CalibratedNormaliser, type Scorer } from '../../learning/calibrated-normaliser.js';
import { layOut, type Compare, type KernelMachine } from '../../learning/kernel-machine.js';
import { machinePrior, machineScorer } from '../../learning/machine-scorer.js';
import { fitCoefficients } from '../../learning/fit-coefficients.js';
import type { TrainingSet } from '../../learning/training-set.js';
import { learnRules, quotesText } from '../../lexical/learn-rules.js';
import { Lexicon, type LexicalRules } from '../../lexical/lexicon.js';
import { checkLexical, lexicalOptions } from '../../lexical/options.js';
import { Services } from '../../services.js';
import { NgramIndex } from './ngram-index.js';
import { piecesPrior, WordPieces } from './word-pieces.js';

const options = Options({ lexical: lexicalOptions({ spelling: false }) });

interface State {
  rules: LexicalRules;
  vocabulary: string[];
  machine: KernelMachine;
}

const kernel = { linear: 0.5, square: 0.5, cube: 0 };

@injectable()
class NgramNormaliser extends CalibratedNormaliser<State> {
  protected readonly prior = machinePrior({ score: 6, nearest: 4, none: 5.5 }, piecesPrior);

  constructor(
    @inject(tokens.options) private readonly settings: Static<typeof options>,
    @inject(Services) services: Services,
  ) {
    super(services);
  }

  protected async prepare(whole: TrainingSet) {
    const { rules, used } = await learnRules(this.settings.lexical, whole, this.services);
    const vocabulary = rules.languageModels ? [...used] : [];
    const lexicon = new Lexicon(rules, vocabulary);
    return async (training: TrainingSet) => {
      const layout = layOut(training, (phrase) => lexicon.normalise(phrase).join(' '), kernel);
      const machine = await fitCoefficients(
        layout,
        comparer(layout.machine.texts, this.services),
        this.services,
      );
      return { rules, vocabulary, machine };
    };
  }

  protected scorer({ rules, vocabulary, machine }: State): Scorer {
    const lexicon = new Lexicon(rules, vocabulary);
    const pieces = new WordPieces(machine);
    const score = machineScorer(
      machine,
      comparer(machine.texts, this.services),
      this.services,
      pieces.weigh.bind(pieces),
    );
    return (phrases) => score(phrases.map((phrase) => lexicon.normalise(phrase).join(' ')));
  }

  protected holdsPhrases({ rules, machine }: State): boolean {
    return machine.votes.counts.length > 0 || quotesText(rules);
  }
}

function comparer(texts: readonly string[], services: Services): Compare {
  const index = new NgramIndex(texts, services);
  return (queries, cosines) =>
    queries.forEach((query, row) => index.compare(query, rowsOf(cosines, row, row + 1).data));
}

export const ngrams = definePlugin({
  kind: 'normaliser',
  name: 'ngrams',
  description: "Matches phrases by their spelling, against the examples and the terminology's names.",
  options,
  check: checkLexical,
  create: (_, container) => container.resolve(NgramNormaliser),
});
