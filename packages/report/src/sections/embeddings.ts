import { formatCount, formatShare, type Gate, type Results } from '@medvec/core';
import { breakable, markup, table, type Content } from '../html.js';
import { plotLines } from '../plots.js';
import { seenBy } from '../scores/code-book.js';
import { formatScore } from '../wording.js';

export function embeddingsSection(results: Results, gate: Gate): Content {
  const records = Object.entries(results.embeddings);
  if (records.length === 0) return undefined;
  const rows = records.map(([name, { concepts, dimensions, seed, seconds, mapped }]) => [
    breakable(name),
    gate.formatCount(concepts),
    formatCount(dimensions),
    String(seed),
    `${seconds.toFixed(1)} s`,
    seenBy(name, results),
    mapped ? `${gate.formatCount(mapped.keys)} of ${gate.formatCount(mapped.of)} keys` : '',
  ]);
  const curves = records.map(([name, { loss = [] }]) => {
    const points = loss.map((y, step) => ({ x: step + 1, y }));
    const x = { label: 'epoch, or block of samples', ticks: Math.min(6, loss.length - 1), tickFormat: 'd' };
    return (
      loss.length > 1 &&
      plotLines(`Loss during training: ${name}`, [{ name: '', points }], { x, y: { label: 'mean loss' } })
    );
  });
  return markup`${table('Embeddings', ['embedding', 'concepts', 'dimensions', 'seed', 'time', 'also saw', 'mapped'], rows)}
    ${describeAlignments(results, gate).map((sentence) => markup`<p>${sentence}</p>`)}
    <div class="gallery">${curves}</div>`;
}

function describeAlignments({ embeddings }: Results, gate: Gate): string[] {
  return Object.entries(embeddings).flatMap(([name, { aligned }]) => {
    if (!aligned) return [];
    const { shared, heldOut, top10, cosine } = aligned;
    return (
      `${name} was aligned by ${gate.formatCount(shared, 'shared concept')}. Of ${gate.formatCount(heldOut)} held out of the fit, ` +
      `${formatShare(top10)} have themselves among their ten nearest in the other space, at a mean cosine of ${formatScore(cosine)}.`
    );
  });
}
