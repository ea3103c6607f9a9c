import { isDeepStrictEqual } from 'node:util';
import { countOf, InputError, isKnownBefore, message, remember } from '@medvec/core';
import type { ConceptSource, PatientEvent, PluginChoice } from '@medvec/core';
import { bareId } from '@medvec/tables';
import type { Stage } from '../graph/stage.js';
import { openSource, sourceStage, type SharedSource } from './source.js';

type SourceStage = Stage<PluginChoice>;

/** Held-out patients enough to show how ids are spelt. */
const sampled = 1000;

/** For each scored source, how many of its patients each other source has trained on. */
const counted = new WeakMap<SourceStage, Map<SourceStage, Promise<number>>>();

/**
 * A source keeps its held-out patients from its own bags, but another source may well have them too. That is an error
 * where the patients can be compared, and a warning where they cannot.
 */
export async function requireUnseenPatients(evaluator: Stage, subject: Stage): Promise<void> {
  const sources = (stages: Stage[]) => stages.filter(({ type }) => type === sourceStage) as SourceStage[];
  const upstream = (stage: Stage): Stage[] =>
    stage.referred().flatMap((input) => [input, ...upstream(input)]);
  for (const scored of sources(evaluator.referred())) {
    for (const trained of sources(upstream(subject))) {
      const [own, other] = [await scored.once(openSource), await trained.once(openSource)];
      const hidesThem = own.holdsOut
        ? holdsOutAll(trained.options.holdOut, scored.options.holdOut)
        : (other.until ?? Infinity) <= (own.until ?? Infinity);
      if (hidesThem && own !== other && typeof scored.options.holdOut === 'number' && own.holdsOut)
        await evaluator.attempt(() => requireSameSpelling(own, other));
      if (hidesThem) continue;
      const fault = `"${subject.name}" learns from the source "${trained.name}", which does not hold out what "${scored.name}" does.`;
      if (!own.events || !other.events) {
        evaluator.services.log.warn(
          message`${fault} If the two share patients, its scores here are not on unseen ones.`,
        );
        continue;
      }
      if (!counted.has(scored)) counted.set(scored, new Map());
      await evaluator.attempt(async () => {
        const seen = await remember(counted.get(scored)!, trained, () => countSeen(own, other));
        if (seen === 0) return;
        throw new InputError(
          `${fault} It would be trained on ${countOf(seen, 'patient')} on whom it is scored. ` +
            `Give both sources the same \`${own.holdsOut ? 'holdOut' : 'until'}\`, even if the same ids are other people, ` +
            "or leave it out of this evaluator's `embeddings`.",
          { option: ['source'] },
        );
      });
    }
  }
}

/** The hash is of the id as it is spelt, so "007" may be trained on in one source where "7" is held out of the other. */
async function requireSameSpelling(scored: SharedSource, trained: SharedSource): Promise<void> {
  if (!scored.events || !trained.eventBatches) return;
  const held = new Map<string, string>();
  for await (const { patient } of scored.events({ limits: { training: 0, heldOut: sampled } }))
    held.set(bareId(patient), patient);
  const respelt = new Map<string, string>();
  for await (const { patients } of trained.eventBatches({ limits: { heldOut: 0 } }))
    for (const patient of patients)
      if (held.has(bareId(patient))) respelt.set(patient, held.get(bareId(patient))!);
  // A source that has both spellings shows that they are two people.
  for await (const { patient } of scored.events({ patients: new Set(respelt.keys()) }))
    respelt.delete(patient);
  if (respelt.size === 0) return;
  const [[theirs, ours]] = respelt;
  throw new InputError(
    `"${scored.name}" holds out "${ours}", and "${trained.name}" trains on "${theirs}", who seems to be the same patient. ` +
      'Export the ids alike, as text. If they are different people, give the ids of one source a prefix.',
    { option: ['source'] },
  );
}

/** Every source draws its share by the same hash, so a larger share holds a smaller. */
function holdsOutAll(trained: unknown, scored: unknown): boolean {
  if (typeof trained === 'number' && typeof scored === 'number') return trained >= scored;
  return isDeepStrictEqual(trained, scored);
}

/** The scored patients from whom the other source learns anything that the scored one keeps back. */
async function countSeen(scored: ConceptSource, trained: ConceptSource): Promise<number> {
  const patients = new Set<string>();
  const limits = scored.holdsOut ? { training: 0 } : undefined;
  for await (const { patient } of scored.events!({ limits })) patients.add(patient);
  const isSeen = (event: PatientEvent) =>
    (trained.until === undefined || isKnownBefore(event, trained.until)) &&
    (scored.holdsOut === true || !isKnownBefore(event, scored.until!));
  let seen = 0;
  for await (const { events } of trained.events!({ patients, limits: { heldOut: 0 } }))
    seen += Number(events.some(isSeen));
  return seen;
}
