import { distance } from 'fastest-levenshtein';

/** `1234567` as `1,234,567`, in any locale. */
export function formatCount(count: number): string {
  return count.toLocaleString('en-US');
}

/** `1 bag`, `2,000 bags`. */
export function countOf(count: number, singular: string, plural = `${singular}s`): string {
  return `${formatCount(count)} ${count === 1 ? singular : plural}`;
}

/** `0.1234` as `12.3%`. */
export function formatShare(share: number): string {
  return `${(share * 100).toFixed(1)}%`;
}

function spellingDistance(a: string, b: string): number {
  return distance(a.toLowerCase(), b.toLowerCase());
}

/** The names, the most like `wanted` first. */
export function nearestFirst(wanted: string, names: readonly string[]): string[] {
  return names.toSorted((a, b) => spellingDistance(wanted, a) - spellingDistance(wanted, b));
}

/** `Did you mean "skipgram"? Available: skipgram, svd.` */
export function suggest(wanted: string, names: readonly string[]): string {
  if (names.length === 0) return 'There are none.';
  const [nearest] = nearestFirst(wanted, names);
  const isClose = spellingDistance(wanted, nearest) <= Math.max(2, wanted.length / 3);
  return `${isClose ? `Did you mean "${nearest}"? ` : ''}Available: ${names.join(', ')}.`;
}
