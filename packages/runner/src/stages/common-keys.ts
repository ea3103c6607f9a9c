import { InputError } from '@medvec/core';
import type { SharedSource } from './source.js';

/** Only the concepts that sources share tie them into one space. Without any, a cosine across them would be chance. */
export async function requireCommonKeys(sources: SharedSource[]): Promise<void> {
  if (sources.length < 2) return;
  const [first, ...apart] = await Promise.all(
    sources.map(async (source) => ({ name: source.name, keys: await source.keys() })),
  );
  const joined = new Set(first.keys);
  while (apart.length > 0) {
    const next = apart.findIndex(({ keys }) => keys.some((key) => joined.has(key)));
    if (next < 0) {
      const [other] = apart;
      throw new InputError(
        `"${first.name}" and "${other.name}" have no key in common, so they cannot be trained into one space. ` +
          `The keys of "${first.name}" look like ${first.keys[0]}, and those of "${other.name}" like ${other.keys[0]}. ` +
          "Map the claims' codes to the other keys with `recode`, or annotate notes with a terminology of the claims' codes.",
        { option: ['source'] },
      );
    }
    for (const key of apart.splice(next, 1)[0].keys) joined.add(key);
  }
}
