import type { Candidate, Normaliser, NormaliserData, NormaliserModel } from '@medvec/sdk';
import type { ModelServices } from '../services.js';
import { heldOutParts, highest, isReadable, readState, writeState } from '@medvec/sdk/unstable';
import { conceptNamed, exactNamesOf, type ExactNames } from './exact-names.js';
import { fitLinear, fitNetwork, type HeldOutCase, type Prior } from './fit-reranker.js';
import { fromFormat1 } from './migrations.js';
import { probabilitiesOf, type Reranker } from './reranker.js';
import type { Shortlist } from './shortlist.js';
import { partOf, trainingSetOf, type Labelled, type TrainingSet } from './training-set.js';

export type Scorer = (phrases: readonly string[]) => Promise<Shortlist[]>;

interface Fitted<State> {
  concepts: TrainingSet['concepts'];
  reranker: Reranker;
  calibrated: boolean;
  exactNames: ExactNames;
  /** A phrase with a lower similarity is like nothing known, and gets no answer. */
  leastSimilarity: number;
  state: State;
}

/** For each linear weight of a reranker. With fewer validation phrases than `fewest`, examples are held out too. */
const casesPerWeight = { fewest: 100, enough: 200 };
/** The share of held-out phrases whose right answers may be withheld for their low similarity. */
const mostWithheld = 0.002;
/** Evidence takes far more memory than answers, so a long list is scored this many at a time. */
const phrasesAtOnce = 512;

/** Turns a way of scoring concepts into a normaliser: reranks and calibrates, and saves and loads its state. */
export abstract class CalibratedNormaliser<State> implements Normaliser {
  protected abstract readonly prior: Prior;
  /** Held-out examples may lower it. */
  protected abstract readonly leastSimilarity: number;

  constructor(protected readonly services: ModelServices) {}

  /** Does the work that needs no labels, once, and gives the function that trains on some of the examples. */
  protected abstract prepare(training: TrainingSet): Promise<(training: TrainingSet) => Promise<State>>;
  protected abstract scorer(state: State): Scorer | Promise<Scorer>;
  protected abstract holdsPhrases(state: State): boolean;

  async fit(data: NormaliserData): Promise<NormaliserModel> {
    const { services, prior } = this;
    services.signal.throwIfAborted();
    const training = await trainingSetOf(data, services);
    const train = await this.prepare(training);
    const state = await train(training);
    const score = await this.scorer(state);

    const enough = casesPerWeight.enough * prior.length;
    const validation = services
      .random('validation')
      .shuffle([...training.validation])
      .slice(0, 5 * enough);
    const cases = await casesOf(score, validation);
    const tooFew = cases.length < casesPerWeight.fewest * prior.length;
    for (const heldOut of tooFew ? heldOutParts(training, services.random('hold out')) : []) {
      const examples = training.examples.filter((example) => !heldOut.has(example));
      cases.push(...(await casesOf(await this.scorer(await train({ ...training, examples })), [...heldOut])));
      if (cases.length >= enough) break;
    }
    // One kind of evidence has no interactions to learn.
    const reranker = await (prior.length > 2 ? fitNetwork : fitLinear)(cases, prior, services);
    const fitted = {
      concepts: training.concepts,
      reranker,
      calibrated: cases.length > 0,
      exactNames: await exactNamesOf(training, services),
      leastSimilarity: Math.min(this.leastSimilarity, affordableSimilarity(cases, reranker)),
      state,
    };
    return {
      ...this.modelOf(fitted, score),
      refit: async (examples, absent) => {
        const state = await train(partOf(training, examples, absent));
        const isKept = ([, concept]: [string, number]) => !absent.has(training.concepts[concept]?.concept);
        const exactNames = new Map([...fitted.exactNames].filter(isKept));
        return this.modelOf({ ...fitted, exactNames, state }, await this.scorer(state));
      },
    };
  }

  async load(folder: string): Promise<NormaliserModel> {
    const fitted = await readState<Fitted<State>>(folder, fromFormat1);
    return this.modelOf(fitted, await this.scorer(fitted.state));
  }

  private modelOf(fitted: Fitted<State>, score: Scorer): NormaliserModel {
    async function rank(phrases: readonly string[], k: number): Promise<Candidate[][]> {
      const answers = new Map<string, Candidate[]>();
      const asked = distinctPhrases(phrases);
      for (let start = 0; start < asked.length; start += phrasesAtOnce) {
        const batch = asked.slice(start, start + phrasesAtOnce);
        (await score(batch)).forEach((shortlist, at) =>
          answers.set(batch[at], candidatesOf(fitted, batch[at], shortlist, k)),
        );
      }
      return phrases.map((phrase) => [...(answers.get(phrase) ?? [])]);
    }
    // A scorer has one set of buffers, so calls that overlap must wait for each other.
    let queue: Promise<unknown> = Promise.resolve();
    const inTurn = <Value>(work: () => Promise<Value>) => (queue = queue.then(work, work));
    return {
      calibrated: fitted.calibrated,
      holdsPhrases: this.holdsPhrases(fitted.state),
      names: new Map(fitted.concepts.map(({ concept, name }) => [concept, name])),
      rank: (phrases, k) => inTurn(() => rank(phrases, k)),
      save: (folder) => writeState(folder, fitted),
    };
  }
}

function candidatesOf(fitted: Fitted<unknown>, phrase: string, shortlist: Shortlist, k: number): Candidate[] {
  const named = conceptNamed(fitted.exactNames, phrase);
  const { concepts } = shortlist;
  let probabilities = probabilitiesOf(shortlist, fitted.reranker);
  probabilities.pop();
  if (named === undefined) {
    if (familiarityOf(shortlist, probabilities) < fitted.leastSimilarity) return [];
  } else {
    if (!concepts.includes(named)) probabilities[concepts.push(named) - 1] = 0;
    const place = concepts.indexOf(named);
    // Half of all the probability goes to the name, which puts it first.
    if (probabilities[place] <= 0.5)
      probabilities = probabilities.map((value, at) => (value + Number(at === place)) / 2);
  }
  return highest(probabilities, k).map((place) => {
    const { concept, name } = fitted.concepts[concepts[place]];
    return { concept, name, probability: probabilities[place] };
  });
}

/** The similarity, marked down where even the best candidate is most unlikely. */
function familiarityOf({ similarity }: Shortlist, probabilities: number[]): number {
  return probabilities.some((probability) => probability > 0.04) ? similarity : 0.9 * similarity;
}

/** Those of a length go together, which saves the networks padding. */
function distinctPhrases(phrases: readonly string[]): string[] {
  return [...new Set(phrases)].filter(isReadable).sort((a, b) => a.length - b.length);
}

async function casesOf(score: Scorer, examples: Labelled[]): Promise<HeldOutCase[]> {
  const asked = distinctPhrases(examples.map(({ phrase }) => phrase));
  const shortlists = new Map((await score(asked)).map((shortlist, at) => [asked[at], shortlist]));
  return examples
    .map(({ phrase, concept }) => ({ shortlist: shortlists.get(phrase)!, concept }))
    .filter(({ shortlist }) => shortlist.concepts.length > 0);
}

/** The highest bar that withholds few enough right answers. One in a small sample may be luck, and is let go. */
function affordableSimilarity(cases: HeldOutCase[], reranker: Reranker): number {
  const right = cases.flatMap(({ shortlist, concept }) => {
    const probabilities = probabilitiesOf(shortlist, reranker).slice(0, -1);
    return shortlist.concepts[highest(probabilities, 1)[0]] === concept
      ? familiarityOf(shortlist, probabilities)
      : [];
  });
  return right.sort((a, b) => a - b).at(Math.max(1, Math.floor(mostWithheld * cases.length))) ?? Infinity;
}
