import { definePlugin } from '@medvec/sdk';
import { textOptions } from './options.js';
import { TextSource } from './text-source.js';

export default [
  definePlugin({
    kind: 'source',
    name: 'text',
    description: 'Documents, one a line, as ordered sequences of concepts or of plain words.',
    options: textOptions,
    create: (_, container) => container.resolve(TextSource),
  }),
] as const;
