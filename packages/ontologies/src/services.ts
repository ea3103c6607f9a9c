import type { Log } from '@medvec/core';
import type { Tables } from '@medvec/tables';

/** What reading a user's file takes. */
export interface ReadingServices {
  tables: Tables;
  log: Log;
  signal?: AbortSignal;
}
