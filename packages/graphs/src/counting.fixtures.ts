/** A corpus in memory, from blocks of patients of bags of concept ids. */
export function corpusOf(keys, blocks, ordered = false) {
  const counts = new Float64Array(keys.length);
  for (const concept of blocks.flat(3)) counts[concept]++;
  let patients = 0;
  const packed = blocks.map((block) => {
    const offsets = [0];
    for (const bag of block.flat()) offsets.push(offsets.at(-1) + bag.length);
    const owners = block.flatMap((bags) => new Array(bags.length).fill(patients++));
    return {
      offsets: Uint32Array.from(offsets),
      concepts: Uint32Array.from(block.flat(2)),
      patients: Uint32Array.from(owners),
    };
  });
  return {
    vocabulary: { keys, counts },
    ordered,
    patients,
    bags: blocks.flat(2).length,
    blocks: blocks.length,
    readBlock: async (index) => packed[index],
  };
}

/** Every stored entry as `[row, column, count]`, in the order stored. */
export function entriesOf({ vocabulary, rowStarts, columns, counts }) {
  return vocabulary.keys.flatMap((_, row) =>
    Array.from(columns.subarray(rowStarts[row], rowStarts[row + 1]), (column, i) => [
      row,
      column,
      counts[rowStarts[row] + i],
    ]),
  );
}

/** One triangle, by key: `{ 'a b': 2 }`. */
export function pairsOf(graph) {
  const { keys } = graph.vocabulary;
  const upper = entriesOf(graph).filter(([a, b]) => keys[a] < keys[b]);
  return Object.fromEntries(upper.map(([a, b, count]) => [`${keys[a]} ${keys[b]}`, count]));
}
