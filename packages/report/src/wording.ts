import { formatCount, type Interval } from '@medvec/core';

export function formatScore(value: number): string {
  return value.toFixed(3).replace(/^-(?=[0.]+$)/, '');
}

export function formatInterval(interval: Interval): string {
  return interval ? `${formatScore(interval[0])} to ${formatScore(interval[1])}` : '';
}

const smallNumbers = ['no', 'one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten'];

/** For a count of the report's own things, which nobody should take for a small total of patients. */
export function inWords(count: number, noun?: string): string {
  const number = smallNumbers[count] ?? formatCount(count);
  return noun ? `${number} ${noun}${count === 1 ? '' : 's'}` : number;
}

/** `a, b and c`, or `a, b and six more`. */
export function listInWords(items: readonly string[], joint: 'and' | 'or' = 'and', most = Infinity): string {
  const shown =
    items.length > most ? [...items.slice(0, most - 1), `${inWords(items.length - most + 1)} more`] : items;
  return new Intl.ListFormat('en-GB', { type: joint === 'and' ? 'conjunction' : 'disjunction' }).format(
    shown,
  );
}
