import { definePlugin } from '@medvec/sdk';
import { checkTextOptions, textOptions } from './options.js';
import { TextServices } from './services.js';
import { textSource } from './text-source.js';

export default [
  definePlugin({
    kind: 'source',
    name: 'text',
    description: 'Notes or articles, as ordered sequences of concepts or of plain words.',
    options: textOptions,
    check: checkTextOptions,
    create: (options, container) => textSource(options, container.resolve(TextServices)),
  }),
] as const;
