import type { Message } from './message.js';

export interface Log {
  info(message: string): void;
  /**
   * Also kept in results.json and the report, so never a row, code, date or phrase from the data. Write one that
   * has numbers with `message`, and each count from the records with `total`.
   */
  warn(message: string | Message): void;
  /** For the terminal only, so it may quote the data. */
  detail(message: string): void;
}
