import { inject, injectable, tokens, type Log, type Progress, type Tables } from '@medvec/sdk';

/** What reading counts takes, whatever their form. */
@injectable()
export class CountsServices {
  constructor(
    @inject(tokens.tables) readonly tables: Tables,
    @inject(tokens.scratch) readonly scratch: string,
    @inject(tokens.log) readonly log: Log,
    @inject(tokens.progress) readonly progress: Progress,
    @inject(tokens.signal) readonly signal: AbortSignal,
  ) {}
}
