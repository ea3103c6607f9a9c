import { definePlugin, inject, injectable, Options, tokens } from '@medvec/core';
import type { Static } from 'typebox';
import { CalibratedNormaliser, type Scorer } from '../learning/calibrated-normaliser.js';
import {
  layOut,
  learnVotes,
  scoreTexts,
  type KernelMachine,
  type Search,
} from '../learning/kernel-machine.js';
import type { Lesson } from '../learning/lesson.js';
import { learnRules, quotesText } from '../lexical/learn-rules.js';
import { Lexicon, type LexicalRules } from '../lexical/lexicon.js';
import { checkLexical, lexicalOptions } from '../lexical/options.js';
import { Services } from '../services.js';
import { NgramIndex } from './ngram-index.js';

const options = Options({ lexical: lexicalOptions({ spelling: false, stem: true }) });

interface State {
  rules: LexicalRules;
  vocabulary: string[];
  machine: KernelMachine;
}

const kernel = { linear: 0.5, square: 0.5, cube: 0, floor: 0.1 };

@injectable()
class NgramNormaliser extends CalibratedNormaliser<State> {
  protected readonly usualCalibration = { sharpness: 9, none: 2.5 };

  constructor(
    @inject(tokens.options) private readonly settings: Static<typeof options>,
    @inject(Services) services: Services,
  ) {
    super(services);
  }

  protected async prepare(whole: Lesson) {
    const { rules, used } = await learnRules(this.settings.lexical, whole, this.services);
    const vocabulary = rules.languageModels ? [...used] : [];
    const lexicon = new Lexicon(rules, vocabulary);
    return async (lesson: Lesson) => {
      const layout = layOut(lesson, (phrase) => lexicon.normalise(phrase).join(' '), kernel);
      const machine = await learnVotes(layout, this.searchOver(layout.machine.texts), this.services);
      return { rules, vocabulary, machine };
    };
  }

  protected scorer({ rules, vocabulary, machine }: State): Scorer {
    const lexicon = new Lexicon(rules, vocabulary);
    const search = this.searchOver(machine.texts);
    return (phrases) =>
      scoreTexts(
        machine,
        search,
        phrases.map((phrase) => lexicon.normalise(phrase).join(' ')),
      );
  }

  protected holdsPhrases({ rules, machine }: State): boolean {
    return machine.votes.counts.length > 0 || quotesText(rules);
  }

  private searchOver(texts: readonly string[]): Search {
    const index = new NgramIndex(texts);
    return async (queries, count, visit) => {
      const cosines = new Float32Array(count);
      for (const [position, query] of queries.entries()) {
        index.compare(query, cosines);
        visit(cosines, position);
        await this.services.pause();
      }
    };
  }
}

export const ngrams = definePlugin({
  kind: 'normaliser',
  name: 'ngrams',
  description: "Matches phrases by their spelling, against the examples and the terminology's names.",
  options,
  check: checkLexical,
  create: (_, container) => container.resolve(NgramNormaliser),
});
