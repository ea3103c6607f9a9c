import { clears, logOddsOf, type Bar, type Support } from './bar.js';

/** What a model made of a row that it had not learnt from. */
export interface Outcome {
  /** The model was told nothing of a foreign row's concept. */
  kind: 'validation' | 'held out' | 'foreign';
  /** Absent where the answer could not be automatic at any bar. */
  supports?: Support[];
  isRight: boolean;
}

/** Of a one-sided 95% bound. */
const z = 1.645;
/** The log odds that are tried. */
const steps = { most: 8, size: 0.05 };
/** Three to one. Many familiar phrases must not pay for a coin toss on a new one. */
const leastNovel = 1.1;

/** With fewer rows, even all of them being right would not show the precision. */
export function fewestRows(precision: number): number {
  return (z * z * precision) / (1 - precision);
}

/** Wilson's lower confidence bound on a share. */
export function lowerBound(count: number, n: number): number {
  if (n === 0) return 0;
  return (count + (z * z) / 2 - z * Math.sqrt((count * (n - count)) / n + (z * z) / 4)) / (n + z * z);
}

/**
 * The lowest bar at which we can be confident that `precision` of the automatic answers are right, and that a new
 * phrase of a concept that the model lacks is held back at least as often.
 */
export function placeBar(outcomes: readonly Outcome[], weights: number[], precision: number): Bar {
  const judged = outcomes.filter(({ supports }) => supports) as Required<Outcome>[];
  const own = judged.filter(({ kind }) => kind !== 'foreign');

  const tried = Array.from({ length: steps.most / steps.size }, (_, step) => step * steps.size);

  const foreign = outcomes.filter(({ kind }) => kind === 'foreign').length;
  const risky = judged
    .filter(({ kind, supports }) => kind === 'foreign' && supports.some(({ isKnown }) => !isKnown))
    .map(({ supports }) => Math.min(...supports.map((support) => logOddsOf(support, { weights }))));
  const novel = tried.find(
    (bar) =>
      bar >= leastNovel &&
      lowerBound(foreign - risky.filter((odds) => odds >= bar).length, foreign) >= precision,
  );

  const automaticAt = (bar: Bar) =>
    own.filter(({ supports }) => supports.every((support) => clears(support, bar)));
  const holds = (bar: Bar) => {
    const automatic = automaticAt(bar);
    // Rows held out of training are more like the rest of it than new ones are, so `validation` can overrule them.
    const validation = automatic.filter(({ kind }) => kind === 'validation');
    return lowerBound(rightIn(automatic), automatic.length) >= precision && !fallShort(validation, precision);
  };
  const lowest = (trustsNames: boolean) =>
    tried
      .map((known): Bar => ({
        weights,
        known,
        novel: novel === undefined ? null : Math.max(known, novel),
        trustsNames,
      }))
      .find(holds);

  // A user expects a name to be automatic, unless people are seen to code names otherwise, or those that no example has.
  const names = own.filter(({ supports }) => supports[0].isSoleName);
  const untaught = names.filter(({ supports }) => !supports[0].isExample);
  const trustsNames = !fallShort(names, precision) && !fallShort(untaught, precision);
  const bar = (trustsNames ? lowest(true) : undefined) ?? lowest(false);
  return bar ?? { weights, known: null, novel: null, trustsNames };
}

/** Whether we can be confident that fewer than `precision` of such rows are right. */
function fallShort(outcomes: readonly Outcome[], precision: number): boolean {
  return lowerBound(outcomes.length - rightIn(outcomes), outcomes.length) > 1 - precision;
}

function rightIn(outcomes: readonly Outcome[]): number {
  return outcomes.filter(({ isRight }) => isRight).length;
}
