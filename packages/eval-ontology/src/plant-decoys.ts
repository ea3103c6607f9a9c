import type { Block, Corpus, Random } from '@medvec/sdk';
import { compareText, countPatients, remember } from '@medvec/sdk/unstable';

export const decoySystem = 'Decoy';

const conceptsPerDecoy = 10;
/** Rare enough for chance to matter, and common enough to pass the usual `minPatients`. */
const rare = { least: 11, most: 100 };

/** The corpus with made-up concepts, each in as many bags, drawn at random, as a rare real one has patients. */
export async function plantDecoys(corpus: Corpus, random: Random): Promise<Corpus> {
  const real = corpus.vocabulary;
  const sizes = rareSizes(await countPatients(corpus));
  const decoysOf = new Map<number, number[]>();
  const [keys, counts] = [[...real.keys], [...real.counts]];
  for (let decoy = 1; decoy <= Math.ceil(real.keys.length / conceptsPerDecoy); decoy++) {
    const size = sizes[random.below(sizes.length)];
    const bags = new Set<number>();
    while (bags.size < size) bags.add(random.below(corpus.bags));
    for (const bag of bags) remember(decoysOf, bag, () => []).push(keys.length);
    keys.push(`${decoySystem}:${decoy}`);
    counts.push(size);
  }

  const order = [...keys.keys()].sort((a, b) => counts[b] - counts[a] || compareText(keys[a], keys[b]));
  const ids = new Uint32Array(keys.length);
  order.forEach((before, id) => (ids[before] = id));
  const firstBags = [0];
  for (let block = 0; block < corpus.blocks; block++)
    firstBags.push(firstBags[block] + (await corpus.readBlock(block)).patients.length);
  const place = random.float();

  const plant = ({ offsets, concepts, patients }: Block, firstBag: number): Block => {
    const decoysIn = (bag: number) => decoysOf.get(firstBag + bag) ?? [];
    const starts = new Uint32Array(offsets.length);
    for (let bag = 0; bag < patients.length; bag++)
      starts[bag + 1] = starts[bag] + offsets[bag + 1] - offsets[bag] + decoysIn(bag).length;
    const planted = new Uint32Array(starts[patients.length]);
    for (let bag = 0, to = 0; bag < patients.length; bag++) {
      // In a sequence it matters where they stand.
      const cut = offsets[bag] + Math.floor(place * (offsets[bag + 1] - offsets[bag] + 1));
      for (let at = offsets[bag]; at < cut; at++) planted[to++] = ids[concepts[at]];
      for (const decoy of decoysIn(bag)) planted[to++] = ids[decoy];
      for (let at = cut; at < offsets[bag + 1]; at++) planted[to++] = ids[concepts[at]];
    }
    return { offsets: starts, concepts: planted, patients };
  };
  return {
    ...corpus,
    vocabulary: { keys: order.map((id) => keys[id]), counts: Float64Array.from(order, (id) => counts[id]) },
    readBlock: async (index) => plant(await corpus.readBlock(index), firstBags[index]),
  };
}

/** Where no concept is rare, the rarest stands in. */
function rareSizes(patients: Float64Array): Float64Array {
  const sorted = patients.toSorted();
  const sizes = sorted.filter((count) => count >= rare.least && count <= rare.most);
  return sizes.length > 0 ? sizes : sorted.subarray(0, 1);
}
