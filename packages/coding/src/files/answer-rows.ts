import type { Candidate, Log, Progress } from '@medvec/sdk';
import type { Value } from '@medvec/sdk/tables';
import { countOf, formatCount, formatShare, longestPhrase, mostCandidates } from '@medvec/sdk/unstable';
import { answerer, type Answer, type AnswerOptions, type Ranker } from '../answers.js';
import { batchesOf, unusedNames, type TextRows } from './text-rows.js';

export interface AnsweredRow {
  cells: string[];
  answer: Answer;
}

/** Reports repeat their phrases, so this many answers are kept from batch to batch. */
const mostRemembered = 20_000;

/** Answers every row, in order and a batch at a time, and says at the end how many were automatic. */
export async function* answerRows(
  model: Ranker,
  { rows, column }: TextRows,
  options: AnswerOptions,
  { log, progress }: { log: Log; progress: Progress },
): AsyncGenerator<AnsweredRow[]> {
  const answer = answerer(model, options);
  const known = new Map<string, Answer>();
  const counts = { all: 0, auto: 0, review: 0, unanswered: 0, long: 0 };
  if (!model.calibrated) {
    log.warn('This model had too few examples to calibrate on. Its probabilities only rank the candidates.');
  }
  for await (const batch of batchesOf(rows)) {
    if (known.size > mostRemembered) known.clear();
    const phrases = batch.map((cells) => cells[column]);
    for (const own of await answer(phrases.filter((phrase) => !known.has(phrase))))
      known.set(own.phrase, own);
    const answers = phrases.map((phrase) => known.get(phrase)!);
    for (const phrase of phrases) if (phrase.length > longestPhrase) known.delete(phrase);
    const unanswered = answers.filter(
      ({ candidates, negated, overridden }) => candidates.length + negated.length === 0 && !overridden,
    );
    for (const { status } of answers) if (status !== 'none') counts[status]++;
    counts.all += batch.length;
    counts.unanswered += unanswered.length;
    counts.long += unanswered.filter(({ phrase }) => phrase.length > longestPhrase).length;
    progress('Phrases', counts.all);
    yield batch.map((cells, row) => ({ cells, answer: answers[row] }));
  }
  const { all, auto, review, unanswered } = counts;
  if (all > 1)
    log.info(
      `Coded ${formatCount(auto)} of ${countOf(all, 'phrase')} (${formatShare(auto / all)}) automatically, and ` +
        `left ${formatCount(review)} with suggestions to review.`,
    );
  if (unanswered === 0) return;
  const long = `, ${formatCount(counts.long)} for passing the limit of ${countOf(longestPhrase, 'character')}`;
  log.info(
    `${formatCount(unanswered)} of ${countOf(all, 'phrase')} got no answer${counts.long > 0 ? long : ''}.`,
  );
}

/**
 * The input's columns, and then the answer's under names that the input does not use. Only an automatic answer fills
 * `concept`. One for review goes in the columns of suggestions.
 */
export function answerTable(columns: readonly string[], model: Ranker, k: number, hasRelated: boolean) {
  const places = [...Array(Math.min(k, mostCandidates)).keys()];
  const fields = ['concept', 'name', model.calibrated ? 'probability' : 'uncalibrated_probability'];
  const ranked = places.flatMap((place) =>
    fields.map((field) => (place === 0 ? field : `${field}_${place + 1}`)),
  );
  const meddra = model.gazetteer?.catalogue?.meddra
    ? ['term', 'term_id', 'organ_class', 'organ_class_id']
    : [];
  const coded = [...ranked, ...meddra];
  const suggested = [...coded, 'also'].map((field) => `suggested_${field}`);
  const added = unusedNames(
    [...coded, ...(hasRelated ? ['related'] : []), 'also', 'negated', 'status', 'uncoded', ...suggested],
    columns,
    'normalised_',
  );

  const codedCells = (candidates: Candidate[]): string[] => {
    const { term, organClass } = candidates.at(0) ?? {};
    return [
      ...places.flatMap((place) => {
        const candidate = candidates.at(place);
        return candidate
          ? [candidate.concept, candidate.name, candidate.probability.toFixed(4)]
          : ['', '', ''];
      }),
      ...(meddra.length > 0
        ? [term, organClass].flatMap((own) => [own?.name ?? '', own?.concept ?? ''])
        : []),
    ];
  };
  const blanks = codedCells([]);
  const cellsOf = ({ cells, answer }: AnsweredRow): Value[] => {
    const { status, candidates, negated, findings = [], uncoded, related } = answer;
    const best = codedCells(candidates);
    const also = listed(findings.filter(({ concept }) => concept !== candidates[0]?.concept));
    const isAuto = status === 'auto';
    return [
      ...cells,
      ...(isAuto ? best : blanks),
      ...(related ? [related.map(({ key, label }) => (label ? `${key} (${label})` : key)).join('; ')] : []),
      isAuto ? also : '',
      listed(negated),
      status,
      uncoded.join('; '),
      ...(isAuto ? blanks : best),
      isAuto ? '' : also,
    ];
  };
  return { header: [...columns, ...added], cellsOf };
}

function listed(candidates: readonly Candidate[]): string {
  return candidates
    .map(({ concept, name, probability }) => `${concept} (${name}) ${probability.toFixed(4)}`)
    .join('; ');
}

/** The answer as JSON, with the other columns of its row, if there are any, under `row`. */
export function jsonLine({ cells, answer }: AnsweredRow, columns: readonly string[]): string {
  const row =
    columns.length > 1 ? Object.fromEntries(columns.map((column, at) => [column, cells[at]])) : undefined;
  return JSON.stringify({ ...answer, row });
}
