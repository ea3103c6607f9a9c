import { definePlugin, servicesOf } from '@medvec/sdk';
import { skipgramOptions } from './options.js';
import { Skipgram } from './skipgram.js';

export default [
  definePlugin({
    kind: 'trainer',
    name: 'skipgram',
    description: 'Skip-gram (word2vec) on bags, sequences or edges sampled from a graph.',
    options: skipgramOptions,
    create: (options, container) => new Skipgram(options, servicesOf(container)),
  }),
] as const;
