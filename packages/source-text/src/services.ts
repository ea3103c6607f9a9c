import { inject, injectable, tokens, type Services } from '@medvec/sdk';

@injectable()
export class TextServices {
  constructor(
    @inject(tokens.tables) readonly tables: Services['tables'],
    @inject(tokens.records) readonly records: Services['records'],
    @inject(tokens.normalisers) readonly normalisers: Services['normalisers'],
    @inject(tokens.random) readonly random: Services['random'],
    @inject(tokens.scratch) readonly scratch: Services['scratch'],
    @inject(tokens.log) readonly log: Services['log'],
    @inject(tokens.progress) readonly progress: Services['progress'],
    @inject(tokens.signal) readonly signal: Services['signal'],
  ) {}
}
