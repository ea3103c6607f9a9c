import { message, type Reader, type Services } from '@medvec/sdk';
import { Design, fitLogistic, rightAnswersOf, SparseFeatures } from '@medvec/sdk/unstable';
import { codePhrases } from '../code-phrases.js';
import { namesOnly, supportOf, type Bar, type Support } from './bar.js';
import { rehearsals, type Fitting, type Rehearsal } from './held-out.js';
import { fewestRows, placeBar, type Outcome } from './place-bar.js';
import { WordMatcher } from './word-match.js';

/** No further part is held out after this many rows. */
const enoughRows = 6000;
/** With this many rows there is always a bar, so that a model ranks alike at any `precision`. */
const rowsToGoBy = 100;

/** Finds how sure an answer must be for `precision` of the automatic ones to be right. It never sees a test row. */
export async function learnBar(
  fitting: Fitting & { reader: Reader },
  precision: number,
  { random, progress, signal, log }: Pick<Services, 'random' | 'progress' | 'signal' | 'log'>,
): Promise<Bar | undefined> {
  const { model, reader, wordings, data } = fitting;
  const labelled = data.examples.length + data.validation.length;
  if (labelled < Math.max(rowsToGoBy, fewestRows(precision))) {
    log.info('There are too few examples to measure precision on, so only exact names will be automatic.');
    return labelled < rowsToGoBy ? undefined : namesOnly;
  }
  const validation = { model, wordings, rows: data.validation, foreign: [] };
  let outcomes = await outcomesOf(validation, reader, 'validation');
  let rows = 0;
  for await (const rehearsal of rehearsals(fitting, random('precision'))) {
    outcomes = outcomes.concat(await outcomesOf(rehearsal, reader, 'held out'));
    rows += rehearsal.rows.length;
    progress('Measuring precision on held-out rows', rows);
    signal.throwIfAborted();
    if (rows >= enoughRows) break;
  }
  const bar = placeBar(outcomes, await fitWeights(outcomes), precision);
  if (bar.known === null) {
    const automatic = bar.trustsNames ? 'only exact names' : 'only overrides';
    log.warn(
      message`Held-out rows do not show a precision of ${precision}, so ${automatic} will be automatic. Give more examples, or lower \`precision\`.`,
    );
  }
  return bar;
}

async function outcomesOf(
  { model, wordings, rows, foreign }: Rehearsal,
  reader: Reader,
  kind: Outcome['kind'],
): Promise<Outcome[]> {
  const phrases = [...rows, ...foreign].map(({ phrase }) => phrase);
  const matcher = new WordMatcher(wordings, reader.language ?? {});
  const coded = await codePhrases(phrases, 1, { model, reader, wordings, matcher });
  const rights = rightAnswersOf(rows);
  return coded.map((own, row) => ({
    kind: row < rows.length ? kind : 'foreign',
    supports: own.candidates.length > 0 ? supportOf(phrases[row], own, matcher) : undefined,
    isRight: (own.findings ?? own.candidates).some(({ concept }) => rights[row]?.has(concept)),
  }));
}

/** A row has one label, so only answers of one claim say whether a claim is right. */
async function fitWeights(outcomes: Outcome[]): Promise<number[]> {
  const single = outcomes.filter(
    (own): own is Outcome & { supports: Support[] } => own.supports?.length === 1,
  );
  if (single.length === 0) return [];
  const kinds = single[0].supports[0].evidence.length;
  const values = Float32Array.from(single.flatMap(({ supports }) => supports[0].evidence));
  const starts = Uint32Array.from({ length: single.length + 1 }, (_, row) => row * kinds);
  const features = new SparseFeatures(
    kinds,
    starts,
    Uint32Array.from(values, (_, at) => at % kinds),
    values,
  );
  const data = {
    design: new Design([features]),
    outcomes: Uint8Array.from(single, ({ isRight }) => Number(isRight)),
    rows: Uint32Array.from(single.keys()),
  };
  return [...(await fitLogistic(data, { penalties: [1] }))];
}
