import { definePlugin } from '@medvec/sdk';
import { expandGraphOfMedicine } from './graph-of-medicine.js';
import { openCounts } from './graph-source.js';
import { graphOptions } from './options.js';
import { CountsServices } from './services.js';

export default [
  definePlugin({
    kind: 'source',
    name: 'graph',
    description:
      'Co-occurrence counts: folders from `medvec counts`, an edge list, or the graph of medicine.',
    options: graphOptions,
    expand: expandGraphOfMedicine,
    create: (options, container) => openCounts(options, container.resolve(CountsServices)),
  }),
] as const;
