import { Gate, InputError, message, systemOf } from '@medvec/sdk';
import type { DataReport, Log, Vocabulary } from '@medvec/sdk';
import { countOf, formatCount } from '@medvec/sdk/unstable';
import type { Events } from '../events/read-events.js';

/** For each concept, after de-duplication. */
export interface Tally {
  mentions: Float64Array;
  patients: Float64Array;
}

export interface Selection {
  vocabulary: Vocabulary;
  /** Each concept's position in the vocabulary, or -1. */
  ids: Int32Array;
  /** Each concept's patients, whether it is kept or not. */
  patients: Float64Array;
  rare: NonNullable<DataReport['rare']>;
}

/** Keeps the concepts that enough patients have. The order of their keys breaks ties. */
export function selectConcepts(events: Events, tally: Tally, minPatients: number, log: Log): Selection {
  const { keys } = events;
  const kept = [...keys.keys()]
    .filter((concept) => tally.patients[concept] >= minPatients)
    .sort((a, b) => tally.mentions[b] - tally.mentions[a] || a - b);
  if (kept.length === 0) {
    const most = tally.patients.reduce((a, b) => Math.max(a, b), 0);
    throw new InputError(
      `No concept is left: minPatients is ${formatCount(minPatients)}, and the commonest has ` +
        `${countOf(most, 'patient')} in training. Lower minPatients or any \`holdOut\`, or check that \`patient\` names the right column.`,
      { option: ['minPatients'] },
    );
  }
  const ids = new Int32Array(keys.length).fill(-1);
  kept.forEach((concept, id) => (ids[concept] = id));

  const rare = rareBySystem(events, tally.mentions, ids);
  for (const { system, shareOfMentions } of rare) {
    if (shareOfMentions <= 0.5 || system === Gate.otherSystem) continue;
    log.warn(
      message`minPatients (${formatCount(minPatients)}) removes most of the mentions of ${system}. To keep them, \`recode\` them to something broader, such as ingredients or categories, or lower minPatients.`,
    );
  }
  const counts = Float64Array.from(kept, (concept) => tally.mentions[concept]);
  return {
    vocabulary: { keys: kept.map((concept) => keys[concept]), counts },
    ids,
    patients: tally.patients,
    rare,
  };
}

function rareBySystem({ keys, shown }: Events, mentions: Float64Array, ids: Int32Array): Selection['rare'] {
  const systems = new Map<string, { concepts: number; mentions: number; all: number }>();
  keys.forEach((key, concept) => {
    if (mentions[concept] === 0) return;
    const name = shown(systemOf(key));
    const system = systems.get(name) ?? { concepts: 0, mentions: 0, all: 0 };
    systems.set(name, system);
    system.all += mentions[concept];
    if (ids[concept] >= 0) return;
    system.concepts++;
    system.mentions += mentions[concept];
  });
  return [...systems].map(([system, { all, ...removed }]) => ({
    system,
    ...removed,
    shareOfMentions: removed.mentions / all,
  }));
}
