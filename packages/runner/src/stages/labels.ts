import { openLabels } from '@medvec/ontologies';
import type { Surroundings } from '../graph/stage.js';

const open = ({ options, services }: Surroundings['labels']) => openLabels(options, services);

/** The names that the experiment's `labels` have for these keys. */
export async function labelsFor(
  { labels }: Surroundings,
  keys: readonly string[],
): Promise<Map<string, string>> {
  return labels.attempt(async () => (await labels.once(open))(keys));
}
