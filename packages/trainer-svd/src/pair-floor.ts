import { Gate, Type, type WeightedSource } from '@medvec/sdk';

export const minPairPatientsOption = Type.Optional(
  Type.Integer({
    minimum: 1,
    description: `A pair that fewer of a source's patients (in text, documents) have is left out. By default 2, or 1 for a source whose minPatients or minDocuments is below ${new Gate().minPatients}.`,
  }),
);

/** The floor holds for each source alone, since two sources may have the same patient. */
export function pairFloor(
  { minPatients = Infinity }: WeightedSource,
  { minPairPatients }: { minPairPatients?: number },
): number {
  return minPairPatients ?? (new Gate().passes(minPatients) ? 2 : 1);
}
