export interface Log {
  info(message: string): void;
  /** Also kept in results.json and the report: totals only, never a row, code, date or phrase from the data. */
  warn(message: string): void;
  /** For the terminal only, so it may quote the data. */
  detail(message: string): void;
}
