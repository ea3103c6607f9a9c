import { blockRoom, type Block, type Corpus } from '@medvec/core';

/** Distinct patients for each concept. */
export async function countPatients(corpus: Corpus): Promise<Float64Array> {
  const size = corpus.vocabulary.keys.length;
  const totals = new Float64Array(size);
  const lastPatient = new Int32Array(size).fill(-1);
  const room = blockRoom(corpus);
  for (let block = 0; block < corpus.blocks; block++)
    addPatients(await corpus.readBlock(block, room), totals, lastPatient);
  return totals;
}

function addPatients(
  { offsets, concepts, patients }: Block,
  totals: Float64Array,
  lastPatient: Int32Array,
): void {
  for (let bag = 0, at = offsets[0]; bag < patients.length; bag++) {
    // The test is arithmetic, as a branch would often be mispredicted.
    for (const patient = patients[bag] | 0, end = offsets[bag + 1]; at < end; at++) {
      totals[concepts[at]] += Number(lastPatient[concepts[at]] !== patient);
      lastPatient[concepts[at]] = patient;
    }
  }
}
