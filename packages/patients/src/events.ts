import type { EventBatch, Progress } from '@medvec/core';
import type { Tables } from '@medvec/tables';
import type { EventBatches } from './histories.js';

/** Writes a row for each patient, day and concept. */
export async function writeEvents(
  batches: EventBatches,
  out: string,
  { tables, progress }: { tables: Tables; progress: Progress },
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
  await tables.writeColumns(out, columns, rows(), { ownerOnly: true });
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
  let to = 0;
  for (let patient = 0; patient < offsets.length - 1; patient++) {
    for (let at = offsets[patient]; at < offsets[patient + 1]; at++) {
      if (at > offsets[patient] && concepts[at] === concepts[at - 1] && days[at] === days[at - 1]) {
        kept.knownAt[to - 1] = Math.min(kept.knownAt[to - 1], knownAt[at]);
        continue;
      }
      kept.patients[to] = patient;
      kept.days[to] = days[at];
      kept.knownAt[to] = knownAt[at];
      kept.concepts[to++] = concepts[at];
    }
  }
  return to;
}
