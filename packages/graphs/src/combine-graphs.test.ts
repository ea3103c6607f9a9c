import { describe, expect, it } from 'vitest';
import { combineGraphs } from './combine-graphs.js';
import { countCooccurrences } from './count-cooccurrences.js';
import { corpusOf, entriesOf } from './counting.fixtures.js';

const graphOf = (keys, ...bags) => countCooccurrences(corpusOf([...keys], [[bags]]), { per: 'bin' });

describe('combineGraphs', () => {
  it('sums weighted counts over the union of the vocabularies, the commonest concept first', async () => {
    const graph = await combineGraphs([
      { graph: await graphOf('abc', [0, 1], [1, 2]), weight: 1 },
      { graph: await graphOf('dcb', [0, 1], [1, 2], [1, 2]), weight: 0.25 },
    ]);
    expect(graph.vocabulary).toEqual({ keys: [...'bcad'], counts: Float64Array.of(4, 4, 1, 1) });
    expect(entriesOf(graph)).toEqual([
      [0, 1, 1.5],
      [0, 2, 1],
      [1, 0, 1.5],
      [1, 3, 0.25],
      [2, 0, 1],
      [3, 1, 0.25],
    ]);
  });
});
