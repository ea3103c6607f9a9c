import type { EventBatch, Progress } from '@medvec/core';
import { writeColumns } from '@medvec/tables';
import type { EventBatches } from './histories.js';

/** Writes a row for each patient, day and concept. */
export async function writeEvents(
  batches: EventBatches,
  out: string,
  progress: Progress,
): Promise<{ patients: number; events: number }> {
  const totals = { patients: 0, events: 0 };
  async function* rows() {
    let room = roomFor(0);
    for await (const batch of batches()) {
      if (room.days.length < batch.days.length) room = roomFor(Math.ceil(1.25 * batch.days.length));
      const length = withoutRepeats(batch, room);
      totals.events += length;
      totals.patients += batch.patients.filter(
        (_, place) => batch.offsets[place + 1] > batch.offsets[place],
      ).length;
      yield [
        { texts: batch.patients, places: room.patients.subarray(0, length) },
        room.days.subarray(0, length),
        room.knownAt.subarray(0, length),
        { texts: batch.keys, places: room.concepts.subarray(0, length) },
      ];
      progress('writing', totals.patients);
    }
  }
  const columns = { patient: 'VARCHAR', date: 'DATE', known_at: 'DATE', concept: 'VARCHAR' } as const;
  await writeColumns(out, columns, rows(), { ownerOnly: true });
  return totals;
}

function roomFor(rows: number) {
  return {
    patients: new Uint32Array(rows),
    days: new Int32Array(rows),
    knownAt: new Int32Array(rows),
    concepts: new Uint32Array(rows),
  };
}

/** Two encounters of one day may have the same concept. The one that was known first stands for both. */
function withoutRepeats(
  { offsets, concepts, days, knownAt }: EventBatch,
  kept: ReturnType<typeof roomFor>,
): number {
  const { patients: owners, days: keptDays, knownAt: keptKnown, concepts: keptConcepts } = kept;
  let to = 0;
  for (let patient = 0, at = offsets[0]; patient < offsets.length - 1; patient++) {
    const first = to;
    for (const end = offsets[patient + 1]; at < end; at++) {
      if (to > first && concepts[at] === keptConcepts[to - 1] && days[at] === keptDays[to - 1]) {
        keptKnown[to - 1] = Math.min(keptKnown[to - 1], knownAt[at]);
        continue;
      }
      keptDays[to] = days[at];
      keptKnown[to] = knownAt[at];
      keptConcepts[to++] = concepts[at];
    }
    owners.fill(patient, first, to);
  }
  return to;
}
