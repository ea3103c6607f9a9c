import type { Block, Corpus, CorpusWriter } from '@medvec/sdk';
import { blockRoom } from '@medvec/sdk/unstable';
import type { BagSizes } from './bag-sizes.js';
import type { Selection } from './vocabulary.js';

/** Writes the corpus of just the selected concepts. Each block keeps its patients. */
export async function selectBags(
  all: Corpus,
  { ids, vocabulary }: Selection,
  writer: CorpusWriter,
  signal: AbortSignal,
) {
  const bagsOfSize = new Float64Array(ids.length + 1);
  const [room, spare] = [blockRoom(all), blockRoom(all)];
  for (let index = 0, patients = 0; index < all.blocks; index++) {
    signal.throwIfAborted();
    const block = selectBlock(await all.readBlock(index, room), ids, patients, spare);
    if (block.patients.length === 0) continue;
    writer.addBlock(block);
    patients = block.patients.at(-1)! + 1;
    tallySizes(block.offsets, bagsOfSize);
  }
  const sizes: BagSizes = new Map([...bagsOfSize.entries()].filter(([, count]) => count > 0));
  return { corpus: writer.finish(vocabulary, { ordered: false }), sizes };
}

function tallySizes(offsets: Uint32Array, bagsOfSize: Float64Array): void {
  for (let bag = 1; bag < offsets.length; bag++) bagsOfSize[offsets[bag] - offsets[bag - 1]]++;
}

/** Leaves out the bags that become empty, and numbers the patients who remain. It writes over the block. */
function selectBlock(
  { offsets, concepts, patients }: Block,
  ids: Int32Array,
  firstPatient: number,
  spare: Uint32Array,
): Block {
  const keptBefore = spare.length > concepts.length ? spare : new Uint32Array(concepts.length + 1);
  keepConcepts(concepts, ids, keptBefore);
  let bags = 0;
  for (let bag = 0, patient = firstPatient - 1, previous = -1; bag < patients.length; bag++) {
    const end = keptBefore[offsets[bag + 1]];
    if (end === offsets[bags]) continue;
    if (patients[bag] !== previous) patient++;
    previous = patients[bag];
    patients[bags] = patient;
    offsets[++bags] = end;
  }
  return {
    offsets: offsets.subarray(0, bags + 1),
    concepts: concepts.subarray(0, offsets[bags]),
    patients: patients.subarray(0, bags),
  };
}

/** Moves up the ids that are kept, and tells how many lie before each mention. It has no branch to mispredict. */
function keepConcepts(concepts: Uint32Array, ids: Int32Array, keptBefore: Uint32Array): void {
  for (let at = 0, count = 0; at < concepts.length; at++) {
    const id = ids[concepts[at]];
    concepts[count] = id;
    count += ~id >>> 31;
    keptBefore[at + 1] = count;
  }
}
