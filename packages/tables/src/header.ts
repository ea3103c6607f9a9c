import { formatCount, InputError, nearestFirst, type OptionPath } from '@medvec/core';
import { distinctNames, fold, matchesColumn } from './columns.js';

const mostColumnsListed = 40;

/** The columns of a file or of a query, to be found by the names that a user types. */
export class Header {
  /** As the file spells them, trimmed, and told apart where they are alike. */
  readonly columns: readonly string[];

  constructor(
    readonly path: string,
    names: readonly string[],
  ) {
    this.columns = distinctNames(names);
  }

  /** The columns that a name, or a pattern with `*` and `?`, stands for, whatever their case and padding. */
  find(pattern: string): string[] {
    const exact = this.columns.filter((column) => fold(column) === fold(pattern));
    return exact.length > 0 ? exact : this.columns.filter((column) => matchesColumn(pattern, column));
  }

  /** As `find` for each pattern, without repeats. One that matches nothing is the fault of `option`. */
  match(patterns: string | readonly string[], option?: OptionPath): string[] {
    const matches = [patterns].flat().flatMap((pattern) => {
      const found = this.find(pattern);
      if (found.length > 0) return found;
      const listed = nearestFirst(pattern, this.columns).slice(0, mostColumnsListed);
      const more = this.columns.length - listed.length;
      throw new InputError(
        `${this.path} has no column "${pattern}". Its columns, nearest first: ${listed.join(', ')}` +
          (more > 0 ? ` and ${formatCount(more)} more.` : '.'),
        { option },
      );
    });
    return [...new Set(matches)];
  }

  /** The one column of this name. */
  column(name: string, option?: OptionPath): string {
    const found = [...this.match(name, option), ...this.find(`${name} (2)`)];
    if (found.length === 1) return found[0];
    throw new InputError(`${this.path} has several columns that fit "${name}": ${found.join(', ')}.`, {
      option,
    });
  }
}
