import { inject, injectable, tokens } from '@medvec/sdk';
import type { Kernels, Log, Progress, Tables } from '@medvec/sdk';
import type { Labels } from '@medvec/sdk/ontologies';

/** What reading claims takes, on either engine. */
@injectable()
export class ClaimsServices {
  constructor(
    @inject(tokens.tables) readonly tables: Tables,
    @inject(tokens.kernels) readonly kernels: Kernels,
    @inject(tokens.labels) readonly labels: Labels,
    @inject(tokens.seed) readonly seed: number,
    @inject(tokens.scratch) readonly scratch: string,
    @inject(tokens.log) readonly log: Log,
    @inject(tokens.progress) readonly progress: Progress,
    @inject(tokens.signal) readonly signal: AbortSignal,
  ) {}
}
