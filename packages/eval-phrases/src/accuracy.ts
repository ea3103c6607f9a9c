import {
  definePlugin,
  inject,
  injectable,
  Options,
  sumOf,
  tokens,
  type Measurement,
  type NormaliserTrial,
} from '@medvec/sdk';
import { answersOf, canonicalForm, rightAnswersOf } from '@medvec/sdk/text';

const bins = 10;

const meanings: Record<string, string> = {
  all: 'The share of test phrases whose best candidate is right; no answer counts as wrong.',
  unseen:
    'The share that is right among the test phrases that are neither training phrases nor names of the terminology.',
  'top-5': 'The share of test phrases with a right answer among the five best candidates.',
  'calibration-error':
    "The mean gap between the best candidate's probability and how often it is right: at 0, the probabilities can be taken at face value.",
  coverage: 'The share of test phrases that get an answer.',
  answered: 'The share that is right among the test phrases that get an answer.',
  'by-row':
    "As `all`, but a phrase that the test set labels in several ways is held to each row's own label.",
};

@injectable()
class Accuracy {
  readonly subject = 'normaliser';

  constructor(@inject(tokens.signal) private readonly signal: AbortSignal) {}

  async evaluate({ model, train, test, terminology = [] }: NormaliserTrial): Promise<Measurement[]> {
    const answers = await model.rank(
      test.map(({ phrase }) => phrase),
      5,
    );
    this.signal.throwIfAborted();
    const places = rightAnswersOf(test).map((right, row) =>
      answers[row].findIndex(({ concept }) => right.has(concept)),
    );
    const known = [...train.map(({ phrase }) => phrase), ...terminology.map(({ name }) => name)];
    const seen = new Set([...new Set(known)].map(canonicalForm));
    const rows = [...test.keys()];
    const unseen = rows.filter((row) => !seen.has(canonicalForm(test[row].phrase)));
    const answered = rows.filter((row) => answers[row].length > 0);
    const isOwn = (row: number) => answersOf(test[row]).includes(answers[row].at(0)?.concept ?? '');
    return [
      { ...share('all', rows, (row) => places[row] === 0), task: 'coding phrases' },
      share('unseen', unseen, (row) => places[row] === 0),
      share('top-5', rows, (row) => places[row] >= 0),
      calibrationError(answered.map((row) => ({ ...answers[row][0], isRight: isOwn(row) }))),
      share('coverage', rows, (row) => answers[row].length > 0),
      share('answered', answered, (row) => places[row] === 0),
      share('by-row', rows, isOwn),
    ]
      .filter(({ n }) => n > 0)
      .map((measurement) => ({ ...measurement, meaning: meanings[measurement.metric] }));
  }
}

function share(metric: string, rows: number[], isRight: (row: number) => boolean): Measurement {
  const values = rows.map((row) => Number(isRight(row)));
  const value = sumOf(values) / rows.length;
  return { metric, value, n: rows.length, queries: { ids: rows.map(String), values } };
}

/** The gap between the best candidate's probability and how often it is right, in bins of equal width. */
function calibrationError(answers: { probability: number; isRight: boolean }[]): Measurement {
  const statistic = (indices: Uint32Array) => {
    const gaps = new Float64Array(bins);
    for (const index of indices) {
      const { probability, isRight } = answers[index];
      gaps[Math.min(bins - 1, Math.floor(probability * bins))] += probability - Number(isRight);
    }
    return gaps.reduce((sum, gap) => sum + Math.abs(gap), 0) / indices.length;
  };
  const value = statistic(Uint32Array.from(answers.keys()));
  return { metric: 'calibration-error', value, n: answers.length, statistic, lowerIsBetter: true };
}

export const accuracy = definePlugin({
  kind: 'evaluator',
  name: 'accuracy',
  description:
    'Scores a normaliser on its test set: all phrases, unseen ones, the top five, calibration and coverage.',
  options: Options({}),
  create: (_, container) => container.resolve(Accuracy),
});
