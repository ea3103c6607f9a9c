import {
  definePlugin,
  inject,
  injectable,
  Options,
  tokens,
  type Measurement,
  type NormaliserTrial,
} from '@medvec/sdk';
import {
  answersOf,
  canonicalForm,
  plainForm,
  remember,
  rightAnswersOf,
  sumOf,
  tally,
} from '@medvec/sdk/unstable';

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
  auto: 'The share of test phrases that are coded automatically, with no review.',
  'auto-precision': 'The share that is right among the test phrases that are coded automatically.',
  'by-row':
    "As `all`, but a phrase that the test set labels in several ways is held to each row's own label.",
};

@injectable()
class Accuracy {
  readonly subject = 'normaliser';

  constructor(@inject(tokens.signal) private readonly signal: AbortSignal) {}

  async evaluate({ model, train, test, terminology = [] }: NormaliserTrial): Promise<Measurement[]> {
    const readings = await model.read(
      test.map(({ phrase }) => phrase),
      5,
    );
    this.signal.throwIfAborted();
    const answers = readings.map(({ candidates }) => candidates);
    const rights = rightAnswersOf(test);
    const places = rights.map((right, row) => answers[row].findIndex(({ concept }) => right.has(concept)));
    const known = [...train.map(({ phrase }) => phrase), ...terminology.map(({ name }) => name)];
    const seen = new Set([...new Set(known)].map(canonicalForm));
    const rows = [...test.keys()];
    const unseen = rows.filter((row) => !seen.has(canonicalForm(test[row].phrase)));
    const answered = rows.filter((row) => answers[row].length > 0);
    const isOwn = (row: number) => answersOf(test[row]).includes(answers[row].at(0)?.concept ?? '');
    // A row has one label, so an answer with several findings is right if that is among them.
    const automatic = readings.map(({ status, findings, candidates }) =>
      status === 'auto' ? (findings ?? candidates.slice(0, 1)).map(({ concept }) => concept) : [],
    );
    return explained([
      { ...share('all', rows, (row) => places[row] === 0), task: 'coding phrases' },
      share('unseen', unseen, (row) => places[row] === 0),
      share('top-5', rows, (row) => places[row] >= 0),
      calibrationError(answered.map((row) => ({ ...answers[row][0], isRight: isOwn(row) }))),
      share('coverage', rows, (row) => answers[row].length > 0),
      share('answered', answered, (row) => places[row] === 0),
      share('by-row', rows, isOwn),
      ...automaticShares(automatic, rights),
    ]);
  }

  /** `lookup` answers a phrase only if it has seen it: with its commonest concept in training, or as one concept's name. */
  baselines({ train, test, terminology = [] }: NormaliserTrial): Record<string, Measurement[]> {
    const [taught, named] = [new Map<string, string[]>(), new Map<string, Set<string>>()];
    for (const { phrase, concept } of train) remember(taught, plainForm(phrase), () => []).push(concept);
    for (const { name, concept } of terminology)
      remember(named, plainForm(name), () => new Set()).add(concept);
    const answers = test.map(({ phrase }) => {
      const [labels, owners] = [taught.get(plainForm(phrase)), named.get(plainForm(phrase))];
      if (labels) return [[...tally(labels.sort())].sort((a, b) => b[1] - a[1])[0][0]];
      return owners?.size === 1 ? [...owners] : [];
    });
    const rights = rightAnswersOf(test);
    const all = share('all', [...test.keys()], (row) => rights[row].has(answers[row][0]));
    return { lookup: explained([all, ...automaticShares(answers, rights)]) };
  }
}

function explained(measurements: Measurement[]): Measurement[] {
  return measurements.filter(({ n }) => n > 0).map((own) => ({ ...own, meaning: meanings[own.metric] }));
}

/** @param answers For each row, the concepts that it was given with no review. */
function automaticShares(answers: string[][], rights: Set<string>[]): Measurement[] {
  const rows = [...answers.keys()];
  const isAutomatic = (row: number) => answers[row].length > 0;
  return [
    share('auto', rows, isAutomatic),
    share('auto-precision', rows.filter(isAutomatic), (row) =>
      answers[row].some((concept) => rights[row].has(concept)),
    ),
  ];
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
    'Scores a normaliser on its test set: all phrases, unseen ones, the top five, calibration, and what is automatic.',
  options: Options({}),
  create: (_, container) => container.resolve(Accuracy),
});
