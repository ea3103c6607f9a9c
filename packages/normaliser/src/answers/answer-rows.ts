import { countOf, formatCount, type Log, type Progress } from '@medvec/sdk';
import type { Value } from '@medvec/sdk/tables';
import { mostCandidates } from '../learning/shortlist.js';
import { longestPhrase } from '../lexical/words.js';
import { answerer, type Answer, type AnswerOptions, type Ranker } from './answers.js';
import type { PhraseRows } from './phrase-file.js';

export interface AnsweredRow {
  cells: string[];
  answer: Answer;
}

/** A batch ends at either limit, so that memory does not grow with the file. */
const batchLimits = { rows: 2048, characters: 1 << 22 };

/** Answers every row, in order and a batch at a time, and says at the end how many got no answer. */
export async function* answerRows(
  model: Ranker,
  { rows, column }: PhraseRows,
  options: AnswerOptions,
  { log, progress }: { log: Log; progress: Progress },
): AsyncGenerator<AnsweredRow[]> {
  const answer = answerer(model, options);
  const counts = { all: 0, unanswered: 0, long: 0 };
  if (!model.calibrated) {
    log.warn('This model had too few examples to calibrate on. Its probabilities only rank the candidates.');
  }
  for await (const batch of batchesOf(rows)) {
    const answers = await answer(batch.map((cells) => cells[column]));
    const unanswered = answers.filter(({ candidates }) => candidates.length === 0);
    counts.all += batch.length;
    counts.unanswered += unanswered.length;
    counts.long += unanswered.filter(({ phrase }) => phrase.length > longestPhrase).length;
    progress('Phrases', counts.all);
    yield batch.map((cells, row) => ({ cells, answer: answers[row] }));
  }
  if (counts.unanswered === 0) return;
  const long = `, ${formatCount(counts.long)} for passing the limit of ${countOf(longestPhrase, 'character')}`;
  log.info(
    `${formatCount(counts.unanswered)} of ${countOf(counts.all, 'phrase')} got no answer${counts.long > 0 ? long : ''}.`,
  );
}

async function* batchesOf(rows: PhraseRows['rows']): AsyncGenerator<string[][]> {
  let batch: string[][] = [];
  let characters = 0;
  for await (const cells of rows) {
    batch.push(cells);
    for (const cell of cells) characters += cell.length;
    if (batch.length < batchLimits.rows && characters < batchLimits.characters) continue;
    yield batch;
    [batch, characters] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

/** The input's columns, and then the answer's under names that the input does not use. */
export function answerTable(
  columns: readonly string[],
  { calibrated }: Ranker,
  k: number,
  hasRelated: boolean,
) {
  const places = [...Array(Math.min(k, mostCandidates)).keys()];
  const fields = ['concept', 'name', calibrated ? 'probability' : 'uncalibrated_probability'];
  let added = places.flatMap((place) =>
    fields.map((field) => (place === 0 ? field : `${field}_${place + 1}`)),
  );
  if (hasRelated) added.push('related');
  const taken = new Set(columns.map((column) => column.toLowerCase()));
  while (added.some((column) => taken.has(column))) added = added.map((column) => `normalised_${column}`);

  const cellsOf = ({ cells, answer: { candidates, related } }: AnsweredRow): Value[] => [
    ...cells,
    ...places.flatMap((place) => {
      const candidate = candidates.at(place);
      return candidate ? [candidate.concept, candidate.name, candidate.probability.toFixed(4)] : ['', '', ''];
    }),
    ...(related ? [related.map(({ key, label }) => (label ? `${key} (${label})` : key)).join('; ')] : []),
  ];
  return { header: [...columns, ...added], cellsOf };
}

/** The answer as JSON, with the other columns of its row, if there are any, under `row`. */
export function jsonLine({ cells, answer }: AnsweredRow, columns: readonly string[]): string {
  const row =
    columns.length > 1 ? Object.fromEntries(columns.map((column, at) => [column, cells[at]])) : undefined;
  return JSON.stringify({ ...answer, row });
}
