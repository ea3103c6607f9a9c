import { InputError, tokens, type Container } from '@medvec/sdk';
import { defaultInterval, plainInterval } from '../dates/interval.js';
import { expandLayout } from '../layouts/expand-layout.js';
import { layouts } from '../layouts/index.js';
import type { ClaimsOptions } from './options.js';

/** Spells out a layout, and makes `interval` say what the bags really are, since released counts are merged by it. */
export async function expandOptions(options: ClaimsOptions, container: Container): Promise<ClaimsOptions> {
  const { layout, path, include, drugsBy, ...plain } = options;
  if (layout) {
    const choices = { include, drugsBy, interval: options.interval };
    const { tables, labels, people, holdOut } = await expandLayout(
      layout,
      path!,
      choices,
      container.resolve(tokens.tables),
    );
    if (options.engine?.use === 'spark' && layouts[layout].flatten) {
      throw new InputError(`The layout ${layout} runs on DuckDB only.`, { option: ['engine'] });
    }
    // The user's own come first, so that a fault is placed where they wrote it, and their names win.
    plain.tables = [...(options.tables ?? []), ...tables];
    if (labels.length > 0) plain.labels = [...(options.labels ?? []), ...labels];
    if (people.length > 0) plain.people = [...(options.people ?? []), ...people];
    if (holdOut) plain.holdOut ??= holdOut;
  }
  if (plain.tables!.some(({ bag }) => bag)) return { ...plain, interval: 'encounter' };
  return {
    ...plain,
    interval: plain.tables!.some(({ date }) => date)
      ? plainInterval(options.interval ?? defaultInterval)
      : 'all',
  };
}
