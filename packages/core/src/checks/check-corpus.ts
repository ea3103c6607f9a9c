import type { Block, Corpus } from '../corpus.js';
import { areOffsets, breachOf, checkIndices, checkVocabulary } from './check-vocabulary.js';

const breach = breachOf('corpus');

/** Refuses what a source should never give as its corpus. Each block is checked when it is first read. */
export function checkCorpus(given: Corpus): Corpus {
  const vocabulary = checkVocabulary(given?.vocabulary, breach);
  const { patients, bags, blocks, ordered } = given;
  for (const [name, total] of Object.entries({ patients, bags, blocks }))
    if (!Number.isInteger(total) || total < 0) throw breach(`has no whole number of "${name}"`);
  if (typeof given.readBlock !== 'function') throw breach('has no "readBlock"');

  const checked = new Set<number>();
  const isMet = new Uint8Array(patients);
  let bagsMet = 0;
  return {
    ...{ vocabulary, ordered: Boolean(ordered), patients, bags, blocks },
    async readBlock(index, room) {
      const raw = (await given.readBlock(index, room)) as Partial<Block> | undefined;
      const part = (name: keyof Block) => checkIndices(raw?.[name], name, breach);
      const block = { offsets: part('offsets'), concepts: part('concepts'), patients: part('patients') };
      if (checked.has(index)) return block;
      checkBags(block, vocabulary.keys.length, ordered);
      checkOwners(block.patients, isMet);
      bagsMet += block.patients.length;
      if (checked.add(index).size === blocks && bagsMet !== bags)
        throw breach(`has ${bagsMet} bags, but says ${bags}`);
      return block;
    },
  };
}

function checkBags({ offsets, concepts, patients }: Block, size: number, ordered: boolean): void {
  if (!areOffsets(offsets, patients.length, concepts.length))
    throw breach(
      'has "offsets" that do not rise from 0 to the number of mentions, with one more than there are bags',
    );
  const lastBag = new Int32Array(size).fill(-1);
  for (let bag = 0, at = 0; bag < patients.length; bag++) {
    for (const end = offsets[bag + 1]; at < end; at++) {
      const concept = concepts[at];
      if (concept >= size) throw breach('has a concept out of range: it is not in the vocabulary');
      if (lastBag[concept] === bag && !ordered) throw breach('has a concept twice in one bag');
      lastBag[concept] = bag;
    }
  }
}

function checkOwners(patients: Uint32Array, isMet: Uint8Array): void {
  for (let bag = 0; bag < patients.length; bag++) {
    const patient = patients[bag];
    if (bag > 0 && patient === patients[bag - 1]) continue;
    if (patient >= isMet.length) throw breach('has a patient out of range');
    if (isMet[patient]) throw breach('has a patient whose bags are not together in one block');
    isMet[patient] = 1;
  }
}
