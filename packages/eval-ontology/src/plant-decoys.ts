import type { Block, Corpus, Random } from '@medvec/sdk';
import { blockRoom, compareText, countPatients, remember, sumOf } from '@medvec/sdk/unstable';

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
  const [firstBags, room] = [[0], blockRoom(corpus)];
  for (let block = 0; block < corpus.blocks; block++)
    firstBags.push(firstBags[block] + (await corpus.readBlock(block, room)).patients.length);
  const place = random.float();

  const planted = [...decoysOf.keys()].sort((a, b) => a - b);
  const plant = ({ offsets, concepts, patients }: Block, firstBag: number): Block => {
    const bags = planted.filter((bag) => bag >= firstBag && bag < firstBag + patients.length);
    const all = new Uint32Array(concepts.length + sumOf(bags.map((bag) => decoysOf.get(bag)!.length)));
    const starts = offsets.slice();
    let [at, next, added] = [0, 0, 0];
    /** Copies the mentions up to `end`, and moves the starts of the bags up to `endBag`. */
    const copyTo = (end: number, endBag: number) => {
      for (let from = at, to = at + added; from < end; from++) all[to++] = ids[concepts[from]];
      for (let bag = next; bag < endBag; bag++) starts[bag] += added;
      [at, next] = [end, endBag];
    };
    for (const number of bags) {
      const bag = number - firstBag;
      // In a sequence it matters where they stand.
      copyTo(offsets[bag] + Math.floor(place * (offsets[bag + 1] - offsets[bag] + 1)), bag + 1);
      for (const decoy of decoysOf.get(number)!) all[at + added++] = ids[decoy];
    }
    copyTo(concepts.length, starts.length);
    return { offsets: starts, concepts: all, patients };
  };
  return {
    ...corpus,
    vocabulary: { keys: order.map((id) => keys[id]), counts: Float64Array.from(order, (id) => counts[id]) },
    readBlock: async (index, room) => plant(await corpus.readBlock(index, room), firstBags[index]),
  };
}

/** Where no concept is rare, the rarest stands in. */
function rareSizes(patients: Float64Array): Float64Array {
  const sorted = patients.toSorted();
  const sizes = sorted.filter((count) => count >= rare.least && count <= rare.most);
  return sizes.length > 0 ? sizes : sorted.subarray(0, 1);
}
