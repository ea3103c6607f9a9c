import { blockRoom, type Corpus } from '@medvec/core';

/** Distinct patients for each concept. */
export async function countPatients(corpus: Corpus): Promise<Float64Array> {
  const size = corpus.vocabulary.keys.length;
  const totals = new Float64Array(size);
  const lastPatient = new Float64Array(size).fill(-1);
  const room = blockRoom();
  for (let block = 0; block < corpus.blocks; block++) {
    const { offsets, concepts, patients } = await corpus.readBlock(block, room);
    patients.forEach((patient, bag) => {
      for (let at = offsets[bag]; at < offsets[bag + 1]; at++) {
        if (lastPatient[concepts[at]] !== patient) totals[concepts[at]]++;
        lastPatient[concepts[at]] = patient;
      }
    });
  }
  return totals;
}
