import type { ConceptSource, Log, Progress, Tables } from '@medvec/sdk';

/** What either kind of counts needs in order to be read. */
export interface Services {
  tables: Tables;
  scratch: string;
  signal: AbortSignal;
  progress: Progress;
  log: Log;
}

export type Counts = Required<Pick<ConceptSource, 'graph' | 'labels' | 'summary' | 'report'>>;
