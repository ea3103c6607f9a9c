import type { Block, Corpus } from '@medvec/sdk';
import type { BagSizes } from './bag-sizes.js';
import type { Selection } from './vocabulary.js';

/** The corpus of just the selected concepts. Filtering a block as it is read is quicker than writing a copy. */
export async function selectBags(all: Corpus, { ids, vocabulary }: Selection, signal: AbortSignal) {
  const sizes: BagSizes = new Map();
  const blocks: { index: number; firstPatient: number }[] = [];
  const read = async ({ index, firstPatient }: (typeof blocks)[number]) =>
    selectBlock(await all.readBlock(index), ids, firstPatient);
  let [patients, bags] = [0, 0];
  for (let index = 0; index < all.blocks; index++) {
    signal.throwIfAborted();
    const place = { index, firstPatient: patients };
    const { offsets, patients: owners } = await read(place);
    if (owners.length === 0) continue;
    blocks.push(place);
    bags += owners.length;
    patients = owners.at(-1)! + 1;
    for (let bag = 0; bag < owners.length; bag++) {
      const size = offsets[bag + 1] - offsets[bag];
      sizes.set(size, (sizes.get(size) ?? 0) + 1);
    }
  }
  const corpus: Corpus = {
    vocabulary,
    ordered: false,
    patients,
    bags,
    blocks: blocks.length,
    readBlock: (index) => read(blocks[index]),
  };
  return { corpus, sizes };
}

/** Leaves out the bags that become empty, and numbers the patients who remain. */
function selectBlock(block: Block, ids: Int32Array, firstPatient: number): Block {
  const offsets = new Uint32Array(block.offsets.length);
  const concepts = new Uint32Array(block.concepts.length);
  const patients = new Uint32Array(block.patients.length);
  let [bags, mentions, patient, previous] = [0, 0, firstPatient - 1, -1];
  for (let bag = 0; bag < block.patients.length; bag++) {
    for (let at = block.offsets[bag]; at < block.offsets[bag + 1]; at++) {
      const id = ids[block.concepts[at]];
      if (id >= 0) concepts[mentions++] = id;
    }
    if (mentions === offsets[bags]) continue;
    if (block.patients[bag] !== previous) patient++;
    previous = block.patients[bag];
    patients[bags] = patient;
    offsets[++bags] = mentions;
  }
  return {
    offsets: offsets.subarray(0, bags + 1),
    concepts: concepts.subarray(0, mentions),
    patients: patients.subarray(0, bags),
  };
}
