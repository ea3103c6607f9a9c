import { missingMarks } from '@medvec/core';
import type { Engine } from './engine.js';

/** Parts the system, suffix and code of a cell. */
export const separator = '\x1f';

/** SQL for single values, in the part of the language that DuckDB and Spark share. */
export class CellSql {
  constructor(private readonly engine: Engine) {}

  /** NULL in place of `NA` and its like. The first test spares nearly all values the second. */
  filled(value: string): string {
    const marks = missingMarks.map((mark) => this.engine.text(mark)).join(', ');
    const longest = Math.max(...missingMarks.map((mark) => mark.length));
    return `CASE WHEN (${value} >= '0' AND ${value} < ':') OR length(${value}) > ${longest} THEN ${value}
      WHEN upper(${value}) NOT IN (${marks}) THEN ${value} END`;
  }

  /** One id from one or more columns, as `a|b`. NULL unless all are filled. */
  identity(values: string[]): string {
    const parts = values.map((value) => this.filled(value));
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
    const beforeTime = this.engine.text('^(.*?\\d)(?:[ T:,]+\\d\\d?:\\d\\d.*)?$');
    const days = values.map(
      (value) => `CASE WHEN length(${value}) <= 10 THEN ${this.filled(value)}
        WHEN ${value} LIKE '____-__-__ %' OR ${value} LIKE '____-__-__T%' THEN substr(${value}, 1, 10)
        WHEN length(${value}) = 14 AND try_cast(${value} AS BIGINT) IS NOT NULL THEN substr(${value}, 1, 8)
        ELSE coalesce(nullif(regexp_extract(${value}, ${beforeTime}, 1), ''), ${value}) END`,
    );
    return `coalesce(${days.join(', ')})`;
  }

  /** A code with whatever else decides its concept, as one text. */
  code(code: string, system: string | undefined, suffix: string | undefined): string {
    const before = [system, suffix].filter((value) => value !== undefined);
    return [...before.map((value) => `coalesce(${value}, '')`), this.filled(code)].join(
      ` || ${this.engine.text(separator)} || `,
    );
  }

  isAmong(value: string, texts: string[]): string {
    return `coalesce(${value}, '') IN (${texts.map((text) => this.engine.text(text.trim())).join(', ')})`;
  }
}
