import { isDeepStrictEqual } from 'node:util';
import type { ConceptSource, PluginChoice } from '@medvec/core';
import type { Stage } from '../graph/stage.js';
import { sourceStage } from './source.js';

/** A source keeps its held-out patients from its own bags, but another source may well have them too. */
export async function warnOfSeenPatients(evaluator: Stage, subject: Stage): Promise<void> {
  const sources = (stages: Stage[]) =>
    stages.filter(({ type }) => type === sourceStage) as Stage<PluginChoice, ConceptSource>[];
  const upstream = (stage: Stage): Stage[] =>
    stage.referred().flatMap((input) => [input, ...upstream(input)]);
  for (const scored of sources(evaluator.referred())) {
    const { holdsOut, until = Infinity } = await scored.product();
    for (const trained of sources(upstream(subject))) {
      const other = await trained.product();
      const hidesThem = holdsOut
        ? isDeepStrictEqual(trained.options.holdOut, scored.options.holdOut)
        : (other.until ?? Infinity) <= until;
      if (hidesThem) continue;
      evaluator.services.log.warn(
        `"${subject.name}" learnt from the source "${trained.name}", which does not hold out what "${scored.name}" does. ` +
          'If the two share patients, its scores here are not on unseen ones.',
      );
    }
  }
}
