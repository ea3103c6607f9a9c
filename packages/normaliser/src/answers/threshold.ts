import type { NormaliserModel } from '@medvec/sdk';

/** The model without the candidates whose probability is below the threshold. */
export function withThreshold(model: NormaliserModel, threshold: number): NormaliserModel {
  return {
    calibrated: model.calibrated,
    holdsPhrases: model.holdsPhrases,
    names: model.names,
    save: (folder) => model.save(folder),
    async rank(phrases, k) {
      const answers = await model.rank(phrases, k);
      return answers.map((candidates) => candidates.filter(({ probability }) => probability >= threshold));
    },
  };
}
