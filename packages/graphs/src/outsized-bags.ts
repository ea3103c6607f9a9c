import type { Block } from '@medvec/core';

/**
 * A bag's pairs grow with the square of its size. So one with more than `largest` concepts is dealt, in the order
 * of their ids, into the fewest parts of at most `part`, and each part is counted as a bag of the same patient.
 */
export const bagLimits = { largest: 2000, part: 500 } as const;

export function splitOutsizedBags(block: Block): Block {
  if (!hasOutsizedBag(block.offsets)) return block;
  const concepts = block.concepts.slice();
  const offsets = [0];
  const patients: number[] = [];
  block.patients.forEach((patient, index) => {
    const bag = block.concepts.slice(block.offsets[index], block.offsets[index + 1]);
    const parts = bag.length > bagLimits.largest ? Math.ceil(bag.sort().length / bagLimits.part) : 1;
    for (let part = 0, at = block.offsets[index]; part < parts; part++) {
      for (let i = part; i < bag.length; i += parts) concepts[at++] = bag[i];
      offsets.push(at);
      patients.push(patient);
    }
  });
  return { offsets: Uint32Array.from(offsets), concepts, patients: Uint32Array.from(patients) };
}

function hasOutsizedBag(offsets: Uint32Array): boolean {
  const { largest } = bagLimits;
  for (let bag = 1; bag < offsets.length; bag++) if (offsets[bag] - offsets[bag - 1] > largest) return true;
  return false;
}
