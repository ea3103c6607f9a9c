import { setImmediate } from 'node:timers/promises';
import type { Graph, Random } from '@medvec/sdk';
import { once, sumOf } from '@medvec/sdk/unstable';
import { aliasTable, drawSlot } from './alias-table.js';
import { nothingToLearn, wordsPerChunk, type Sampler, type Chunk } from './sampler.js';

const fewestBlocks = 10;
const largestBlock = 1e8;
const edgesBetweenYields = 1 << 20;

/** A hundred draws for each pair, from a million up to the billion of Choi et al. */
export function defaultSamples({ columns }: Graph): number {
  return Math.min(1e9, Math.max(1e6, 50 * columns.length));
}

/** Edges drawn with replacement in proportion to their weights. Each is a bag of two, so it predicts both ways. */
export function edgeSampler(graph: Graph, samples: number, signal: AbortSignal): Sampler {
  const { vocabulary, rowStarts, counts } = graph;
  const frequencies = new Float64Array(vocabulary.keys.length).map((_, row) =>
    sumOf(counts.subarray(rowStarts[row], rowStarts[row + 1])),
  );
  if (!frequencies.some((frequency) => frequency > 0)) throw nothingToLearn('No two concepts occur together');
  const stages = Math.min(samples, Math.max(fewestBlocks, Math.ceil(samples / largestBlock)));
  const drawnBefore = (stage: number) => Math.floor((stage * samples) / stages);
  const prepare = once(() => prepareDraws(graph, signal));
  return {
    draws: 'edges',
    vocabulary,
    frequencies,
    window: 1,
    stages,
    words: 2 * samples,
    // The graph, and the alias tables.
    bytes: (12 + 4) * counts.length,
    async *chunks(stage, random): AsyncGenerator<Chunk> {
      const draw = await prepare();
      const block = drawnBefore(stage + 1) - drawnBefore(stage);
      const buffer = new Uint32Array(2 * wordsPerChunk);
      for (let drawn = 0; drawn < block;) {
        const edges = Math.min(wordsPerChunk / 2, block - drawn);
        drawn += edges;
        yield { words: draw(buffer.subarray(0, 4 * edges), random), through: drawn / block };
      }
    },
  };
}

/** Draws a row, then one of its edges below the diagonal. Columns ascend, so those are the row's first. */
async function prepareDraws({ rowStarts, columns, counts }: Graph, signal: AbortSignal) {
  const rows = rowStarts.length - 1;
  const rowWeights = new Float64Array(rows);
  const tableStarts = new Uint32Array(rows + 1);
  // Two numbers for each edge, which the graph lists twice.
  const edgeTables = new Uint32Array(counts.length);
  for (let row = 0, yieldedAt = 0; row < rows; row++) {
    let end = rowStarts[row];
    while (end < rowStarts[row + 1] && columns[end] < row) rowWeights[row] += counts[end++];
    edgeTables.set(aliasTable(counts.subarray(rowStarts[row], end)), 2 * tableStarts[row]);
    tableStarts[row + 1] = tableStarts[row] + end - rowStarts[row];
    if (tableStarts[row] - yieldedAt > edgesBetweenYields) {
      yieldedAt = tableStarts[row];
      await setImmediate();
      signal.throwIfAborted();
    }
  }
  const rowTable = aliasTable(rowWeights);

  return (words: Uint32Array, random: Random): Uint32Array => {
    for (let at = 0; at < words.length; at += 4) {
      const row = drawSlot(rowTable, 0, rows, random);
      const edge = drawSlot(edgeTables, tableStarts[row], tableStarts[row + 1] - tableStarts[row], random);
      words[at] = row;
      words[at + 1] = 1 << 16;
      words[at + 2] = columns[rowStarts[row] + edge];
      words[at + 3] = 1;
    }
    return words;
  };
}
