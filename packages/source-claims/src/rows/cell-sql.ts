import { missingMarks } from '@medvec/sdk/unstable';
import type { Engine } from '../engines/engine.js';

/** Parts the system, suffix and code of a cell. */
export const separator = '\x1f';

const padding = [' ', '\t', '\u00a0'];
const longestMark = Math.max(...missingMarks.map((mark) => mark.length));

/**
 * SQL for single values, in the part of the language that DuckDB and Spark share. Trimming every cell would cost
 * twice as much as parsing the file, so a cheap test guards each dear step, and dates and codes are left as they
 * are, to be tidied over their distinct values.
 */
export class CellSql {
  constructor(private readonly engine: Engine) {}

  readonly trimmed = (value: string): string =>
    `CASE WHEN ${this.mayBePadded(value)} THEN ${this.trim(value)} ELSE ${value} END`;

  /** pandas writes id 7 as 7.0 in a table where the column has a gap, and as 7 in the others. */
  readonly id = (value: string): string =>
    `CASE WHEN ${this.mayBePadded(value)} OR ${value} LIKE '%.0'
      THEN ${this.cut(this.trim(value), '^(\\d+)\\.0$')} ELSE ${value} END`;

  /** A trimmed value, or NULL in place of `NA` and its like. */
  filled(value: string): string {
    return `CASE WHEN length(${value}) > ${longestMark} OR NOT ${this.isAmong(`upper(${value})`, missingMarks)} THEN ${value} END`;
  }

  isMissing(value: string): string {
    return this.isAmong(`upper(trim(${value}))`, missingMarks);
  }

  /** As in 1.23457E+15, 3.6e+07 and 1e+05, which many different ids become in a spreadsheet. */
  isRounded(id: string): string {
    const pattern = this.engine.text('^(\\d[.,]\\d+[eE]\\+?\\d{1,3}|\\d[eE]\\+\\d{1,3})$');
    return `(${id} LIKE '%+%' OR ${id} LIKE '_.%') AND regexp_extract(${id}, ${pattern}, 1) <> ''`;
  }

  /** An id without what one export adds and another drops: letter case, punctuation and leading zeros. */
  bareId(id: string): string {
    const plain = `translate(lower(${id}), ${this.engine.text('-_., "\'=')}, '')`;
    const part = (pattern: string) => `regexp_extract(${plain}, ${this.engine.text(pattern)}, 1)`;
    return `${part('^(\\D*)')} || ${part('^\\D*0*(.*)')}`;
  }

  /** One id from one or more, as `a|b`. NULL unless all are filled. */
  identity(ids: string[]): string {
    const parts = ids.map((id) => this.filled(id));
    if (parts.length === 1) return parts[0];
    const [bar, slash, escapedBar, escapedSlash] = ['|', '\\', '\\|', '\\\\'].map((text) =>
      this.engine.text(text),
    );
    return parts
      .map((part) => `replace(replace(${part}, ${slash}, ${escapedSlash}), ${bar}, ${escapedBar})`)
      .join(` || ${bar} || `);
  }

  /** The first filled date without its time of day, so that there are few distinct values to read. */
  date(values: string[]): string {
    const days = values.map(
      (value) => `CASE WHEN length(${value}) <= 10 THEN ${value}
        WHEN substr(${value}, 1, 11) LIKE '____-__-__ ' OR substr(${value}, 1, 11) LIKE '____-__-__T' THEN substr(${value}, 1, 10)
        WHEN length(trim(${value})) = 14 AND try_cast(${value} AS BIGINT) IS NOT NULL THEN substr(trim(${value}), 1, 8)
        ELSE ${this.cut(value, '^(.*?\\d)[ T:,]+\\d\\d?:\\d\\d')} END`,
    );
    if (days.length === 1) return days[0];
    return `CASE ${values.map((value, index) => `WHEN NOT ${this.isMissing(value)} THEN ${days[index]}`).join(' ')} END`;
  }

  /** A code with whatever else decides its concept, as one text. */
  code(code: string, before: string[]): string {
    return [...before.map((value) => `coalesce(${value}, '')`), code].join(
      ` || ${this.engine.text(separator)} || `,
    );
  }

  isAmong(value: string, texts: readonly string[]): string {
    return `coalesce(${value}, '') IN (${texts.map((text) => this.engine.text(text.trim())).join(', ')})`;
  }

  fitsAny(value: string, patterns: readonly string[]): string {
    const any = patterns.map((pattern) => `(?:${pattern})`).join('|');
    return `regexp_extract(coalesce(${value}, ''), ${this.engine.text(any)}, 0) <> ''`;
  }

  private mayBePadded(value: string): string {
    return padding.map((space) => `${value} LIKE ${this.engine.text(`%${space}%`)}`).join(' OR ');
  }

  private trim(value: string): string {
    return `trim(BOTH ${this.engine.text(padding.join(''))} FROM ${value})`;
  }

  /** What the pattern's group matches, or else all of the value. */
  private cut(value: string, pattern: string): string {
    return `coalesce(nullif(regexp_extract(${value}, ${this.engine.text(pattern)}, 1), ''), ${value})`;
  }
}
