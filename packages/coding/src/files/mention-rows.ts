import type { Log, Mention, Progress, TextReader } from '@medvec/sdk';
import type { Value } from '@medvec/sdk/tables';
import { countOf, formatCount } from '@medvec/sdk/unstable';
import { batchesOf, unusedNames, type TextRows } from './text-rows.js';

export interface AnnotatedRow {
  /** Its place among the lines or rows, from 1. */
  document: number;
  /** The cells but for the text. */
  cells: string[];
  mentions: Mention[];
}

/** Annotates every row, in order and a batch at a time. */
export async function* annotateRows(
  model: Pick<TextReader, 'annotate'>,
  { rows, column }: TextRows,
  { log, progress }: { log: Log; progress: Progress },
): AsyncGenerator<AnnotatedRow[]> {
  let [documents, empty] = [0, 0];
  for await (const batch of batchesOf(rows)) {
    const found = await model.annotate(batch.map((cells) => cells[column]));
    empty += found.filter((mentions) => mentions.length === 0).length;
    yield batch.map((cells, row) => ({
      document: ++documents,
      cells: cells.toSpliced(column, 1),
      mentions: found[row],
    }));
    progress('Documents', documents);
  }
  if (empty > 0) log.info(`${formatCount(empty)} of ${countOf(documents, 'document')} had no mention.`);
}

/** A row for each mention, after the other columns of its document. */
export function mentionTable({ columns, column }: TextRows) {
  const others = columns.toSpliced(column, 1);
  const fields = ['document', 'start', 'end', 'text', 'concept', 'name', 'probability'];
  const added = unusedNames(
    [...fields, 'negated', 'past', 'hypothetical', 'someone_else', 'uncertain', 'section'],
    others,
    'mention_',
  );
  const rowsOf = ({ document, cells, mentions }: AnnotatedRow): Value[][] =>
    mentions.map(({ start, end, text, concept, name, probability, ...context }) => [
      ...cells,
      ...[document, start, end, text, concept, name, probability.toFixed(4)],
      ...[context.negated, context.past, context.hypothetical, context.someoneElse, context.uncertain].map(
        String,
      ),
      context.section,
    ]);
  return { header: [...others, ...added], rowsOf };
}

/** The mentions as JSON, with the other columns of the row, if there are any, under `row`. */
export function mentionLine({ cells, mentions }: AnnotatedRow, { columns, column }: TextRows): string {
  const others = columns.toSpliced(column, 1).map((name, at) => [name, cells[at]] as const);
  return JSON.stringify({ mentions, row: others.length > 0 ? Object.fromEntries(others) : undefined });
}
