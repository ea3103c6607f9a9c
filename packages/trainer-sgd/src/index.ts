import { definePlugin } from '@medvec/sdk';
import { skipgramOptions } from './options.js';
import { Skipgram } from './skipgram.js';

export default [
  definePlugin({
    kind: 'trainer',
    name: 'skipgram',
    description: 'Skip-gram (word2vec) on bags, sequences or edges sampled from a graph.',
    options: skipgramOptions,
    create: (_, container) => container.resolve(Skipgram),
  }),
] as const;
