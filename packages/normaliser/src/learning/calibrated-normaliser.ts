import type { Candidate, Normaliser, NormaliserData, NormaliserModel } from '@medvec/sdk';
import { isReadable } from '../lexical/words.js';
import type { Services } from '../services.js';
import { calibrate, probabilitiesOf, type Calibration, type Prior, type HeldOutCase } from './calibration.js';
import { conceptNamed, exactNamesOf, type ExactNames } from './exact-names.js';
import { heldOutParts } from './held-out-parts.js';
import { trainingSetOf, type Labelled, type TrainingSet } from './training-set.js';
import type { Shortlist } from './shortlist.js';
import { readState, writeState } from '../storage/state-file.js';

export type Scorer = (phrases: readonly string[]) => Promise<Shortlist[]>;

interface Fitted<State> {
  concepts: TrainingSet['concepts'];
  calibration: Calibration;
  calibrated: boolean;
  exactNames: ExactNames;
  /** A phrase that is less like every known text than this gets no answer. */
  leastSimilarity: number;
  state: State;
}

/** For each number of a calibration. With fewer validation phrases than `fewest`, examples are held out too. */
const casesPerWeight = { fewest: 100, enough: 250 };

/** Turns a way of scoring concepts into a normaliser: calibrates its scores, and saves and loads its state. */
export abstract class CalibratedNormaliser<State> implements Normaliser {
  protected abstract readonly prior: Prior;

  constructor(protected readonly services: Services) {}

  /** Does the work that needs no labels, once, and gives the function that trains on some of the examples. */
  protected abstract prepare(training: TrainingSet): Promise<(training: TrainingSet) => Promise<State>>;
  protected abstract scorer(state: State): Scorer;
  protected abstract holdsPhrases(state: State): boolean;

  async fit(data: NormaliserData): Promise<NormaliserModel> {
    this.services.signal.throwIfAborted();
    const training = trainingSetOf(data, this.services.log);
    const train = await this.prepare(training);
    const state = await train(training);
    const score = this.scorer(state);

    const trials = await casesOf(score, training.validation);
    const tooFew = trials.length < casesPerWeight.fewest * this.prior.length;
    for (const heldOut of tooFew ? heldOutParts(training, this.services.random('hold out')) : []) {
      const examples = training.examples.filter((example) => !heldOut.has(example));
      trials.push(...(await casesOf(this.scorer(await train({ ...training, examples })), [...heldOut])));
      if (trials.length >= casesPerWeight.enough * this.prior.length) break;
    }
    const calibration = await calibrate(trials, this.prior);
    return this.modelOf(
      {
        concepts: training.concepts,
        calibration,
        calibrated: trials.length > 0,
        exactNames: exactNamesOf(training),
        leastSimilarity: 0.3,
        state,
      },
      score,
    );
  }

  async load(folder: string): Promise<NormaliserModel> {
    const fitted = await readState<Fitted<State>>(folder);
    return this.modelOf(fitted, this.scorer(fitted.state));
  }

  private modelOf(fitted: Fitted<State>, score: Scorer): NormaliserModel {
    const candidatesOf = (phrase: string, shortlist: Shortlist, k: number): Candidate[] => {
      const concepts = [...shortlist.concepts];
      let probabilities = probabilitiesOf(shortlist, fitted.calibration);
      const named = conceptNamed(fitted.exactNames, phrase);
      if (named !== undefined) {
        if (!concepts.includes(named)) probabilities.splice(concepts.push(named) - 1, 0, 0);
        const place = concepts.indexOf(named);
        if (probabilities[place] <= 0.5)
          probabilities = probabilities.map((value, at) => (value + Number(at === place)) / 2);
      }
      if (named === undefined && (shortlist.similarity ?? 1) < fitted.leastSimilarity) return [];
      return [...concepts.keys()]
        .sort((a, b) => probabilities[b] - probabilities[a])
        .slice(0, k)
        .map((place) => ({
          ...fitted.concepts[concepts[place]],
          probability: probabilities[place],
        }));
    };
    // A scorer has one set of buffers, so calls that overlap must wait for each other.
    let queue: Promise<unknown> = Promise.resolve();
    const inTurn = <Value>(work: () => Promise<Value>) => (queue = queue.then(work, work));
    return {
      calibrated: fitted.calibrated,
      holdsPhrases: this.holdsPhrases(fitted.state),
      names: new Map(fitted.concepts.map(({ concept, name }) => [concept, name])),
      async rank(phrases, k) {
        const shortlists = await inTurn(() => shortlistsOf(score, phrases));
        return phrases.map((phrase) =>
          shortlists.has(phrase) ? candidatesOf(phrase, shortlists.get(phrase)!, k) : [],
        );
      },
      save: (folder) => writeState(folder, fitted),
    };
  }
}

/** Scores each distinct phrase once. Those of a length go together, which saves the networks padding. */
async function shortlistsOf(score: Scorer, phrases: readonly string[]): Promise<Map<string, Shortlist>> {
  const asked = [...new Set(phrases)].filter(isReadable).sort((a, b) => a.length - b.length);
  return new Map((await score(asked)).map((shortlist, index) => [asked[index], shortlist]));
}

async function casesOf(score: Scorer, examples: Labelled[]): Promise<HeldOutCase[]> {
  const shortlists = await shortlistsOf(
    score,
    examples.map(({ phrase }) => phrase),
  );
  return examples
    .map(({ phrase, concept }) => ({ shortlist: shortlists.get(phrase)!, concept }))
    .filter(({ shortlist }) => shortlist.concepts.length > 0);
}
