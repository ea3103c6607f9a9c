import { formatCount, InputError } from '@medvec/core';

export const mostColumns = 20_000;

export function checkColumnCount(path: string, columns: number): void {
  if (columns <= mostColumns) return;
  throw new InputError(`${path} has more than the limit of ${formatCount(mostColumns)} columns.`);
}

/** Whether a header is the one that a name, or a pattern with `*` and `?`, asks for. */
export function matchesColumn(pattern: string, column: string): boolean {
  const wanted = fold(pattern);
  const name = fold(column);
  // Going back only to the last star keeps the time bounded, as a regular expression would not.
  let [p, n, star, resume] = [0, 0, -1, 0];
  while (n < name.length) {
    if (wanted[p] === '*') [star, resume] = [p++, n];
    else if (wanted[p] === '?' || wanted[p] === name[n]) [p, n] = [p + 1, n + 1];
    else if (star >= 0) [p, n] = [star + 1, ++resume];
    else return false;
  }
  return /^\**$/.test(wanted.slice(p));
}

/** A header without its letter case and padding. */
export function fold(name: string): string {
  return name.trim().replace(/\s+/g, ' ').normalize().toLowerCase();
}

/** Names that SQL can tell apart: `column3` for an empty header, and `code (2)` for a second `code`. */
export function distinctNames(headers: readonly string[]): string[] {
  const taken = new Map<string, number>();
  return headers.map((header, index) => {
    const base = header.trim() || `column${index + 1}`;
    let name = base;
    let copy = taken.get(fold(base)) ?? 1;
    while (taken.has(fold(name))) name = `${base} (${++copy})`;
    taken.set(fold(name), 1).set(fold(base), copy);
    return name;
  });
}
