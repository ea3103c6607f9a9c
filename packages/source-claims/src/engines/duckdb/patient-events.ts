import type { PatientEvents, Tables } from '@medvec/sdk';
import type { Events } from '../../events/read-events.js';

/** Typed arrays have no null. */
const noDay = 2 ** 31 - 1;

/** Each patient's distinct events by day, in the order of the corpus. `patients` is from `numberPatients`. */
export async function* streamPatients(
  tables: Tables,
  events: Events,
  patients: string,
): AsyncGenerator<PatientEvents> {
  const sorted = `
    SELECT ordinal, coalesce(day, ${noDay}), concept, coalesce(known, ${noDay})
    FROM (${events.select}) JOIN ${patients} USING (patient) ORDER BY 1, 2, 3, 4`;
  const rows = tables.numbers(sorted)[Symbol.asyncIterator]();
  const orNull = (day: number) => (day === noDay ? null : day);
  try {
    let batch = await rows.next();
    let [ordinal, row] = [0, 0];
    for await (const ids of tables.stream<[string]>(`SELECT patient FROM ${patients} ORDER BY ordinal`)) {
      for (const [patient] of ids) {
        const own: PatientEvents['events'] = [];
        while (!batch.done) {
          const [ordinals, days, concepts, known] = batch.value;
          for (; row < ordinals.length && ordinals[row] === ordinal; row++) {
            const [concept, day] = [events.keys[concepts[row]], orNull(days[row])];
            // Of a day's repeats, the first was known soonest.
            if (own.at(-1)?.concept === concept && own.at(-1)?.day === day) continue;
            own.push({ concept, day, knownAt: orNull(known[row]) });
          }
          if (row < ordinals.length) break;
          [batch, row] = [await rows.next(), 0];
        }
        ordinal++;
        yield { patient, events: own };
      }
    }
  } finally {
    await rows.return?.();
  }
}
