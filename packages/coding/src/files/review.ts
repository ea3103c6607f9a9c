import { InputError } from '@medvec/sdk';
import { formatCount, plainForm, remember } from '@medvec/sdk/unstable';
import type { Answer } from '../answers.js';
import type { AnsweredRow } from './answer-rows.js';
import type { TextRows } from './text-rows.js';

/** Rows to sort or merge are held in memory. */
const mostHeld = 2_000_000;

function checkHeld(rows: number): void {
  if (rows <= mostHeld) return;
  throw new InputError(
    `Up to ${formatCount(mostHeld)} rows can be sorted, or different phrases merged. Split the file.`,
  );
}

/** Each phrase once, whatever its case and spacing, with how often it came. Blank ones are left out. */
export async function mergeRepeats({ rows, column }: TextRows): Promise<TextRows> {
  const merged = new Map<string, { phrase: string; count: number }>();
  for await (const cells of rows) {
    remember(merged, plainForm(cells[column]), () => ({ phrase: cells[column], count: 0 })).count++;
    checkHeld(merged.size);
  }
  merged.delete('');
  const commonestFirst = [...merged.values()].sort((a, b) => b.count - a.count);
  return {
    columns: ['phrase', 'count'],
    column: 0,
    rows: commonestFirst.map(({ phrase, count }) => [phrase, String(count)]),
  };
}

/** The least sure of all that is said of a phrase, with the automatic ones after the rest. A blank one leaves no doubt. */
function certaintyOf({ phrase, status, candidates, negated, findings = [], overridden }: Answer): number {
  const said = [...candidates.slice(0, 1), ...negated, ...findings];
  if (overridden || !phrase.trim()) return 3;
  if (said.length === 0) return 0;
  return Number(status === 'auto') + Math.min(...said.map(({ probability }) => probability));
}

export async function* byDoubt(batches: AsyncIterable<AnsweredRow[]>): AsyncGenerator<AnsweredRow[]> {
  const held: { row: AnsweredRow; certainty: number }[] = [];
  for await (const rows of batches) {
    for (const row of rows) held.push({ row, certainty: certaintyOf(row.answer) });
    checkHeld(held.length);
  }
  held.sort((a, b) => a.certainty - b.certainty);
  for (let start = 0; start < held.length; start += 2048)
    yield held.slice(start, start + 2048).map(({ row }) => row);
}
