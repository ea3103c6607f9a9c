import { formatCount, type Gate, type Results } from '@medvec/core';
import { markup, table, type Content } from '../html.js';
import { plotLoss } from '../plots.js';

export function embeddingsSection({ embeddings }: Results, gate: Gate): Content {
  const records = Object.entries(embeddings);
  if (records.length === 0) return undefined;
  const rows = records.map(([name, { concepts, dimensions, seed, seconds, mapped }]) => [
    name,
    gate.format(concepts),
    formatCount(dimensions),
    String(seed),
    `${seconds.toFixed(1)} s`,
    mapped ? `${gate.format(mapped.keys)} of ${gate.format(mapped.of)} keys` : '',
  ]);
  const curves = records.map(
    ([name, { loss = [] }]) =>
      loss.length > 1 &&
      markup`<figure class="card"><figcaption>${name}</figcaption>${plotLoss(loss, 'Loss during training')}</figure>`,
  );
  return markup`${table('Embeddings', ['embedding', 'concepts', 'dimensions', 'seed', 'time', 'mapped'], rows)}
    <div class="gallery">${curves}</div>`;
}
