/** What `onProgress` hears. A `stage` is named like `embeddings.mcemc`. */
export type RunEvent =
  | { type: 'stage'; stage: string; state: 'started' }
  | { type: 'stage'; stage: string; state: 'finished' | 'reused'; seconds: number }
  | { type: 'progress'; stage: string; task: string; done: number; total: number | undefined }
  /** A `detail` may quote the data, so keep it out of logs that others read. */
  | { type: 'message'; stage: string; level: 'info' | 'warn' | 'detail'; message: string };
