import { isoDay, remember, type PatientEvent, type Progress } from '@medvec/core';
import type { Tables } from '@medvec/tables';
import type { Histories } from './histories.js';

/** Writes a row for each patient, day and concept. */
export async function writeEvents(
  histories: Histories,
  out: string,
  { tables, progress }: { tables: Tables; progress: Progress },
): Promise<{ patients: number; events: number }> {
  const totals = { patients: 0, events: 0 };
  const dates = new Map<number, string>();
  const dateOf = (day: number | null) => (day === null ? null : remember(dates, day, () => isoDay(day)));
  async function* rows() {
    for await (const { patient, events } of histories()) {
      for (const { concept, day, knownAt } of withoutRepeats(events)) {
        totals.events++;
        yield [patient, dateOf(day), dateOf(knownAt), concept];
      }
      if (events.length > 0 && ++totals.patients % 1000 === 0) progress('writing', totals.patients);
    }
  }
  const columns = { patient: 'VARCHAR', date: 'DATE', known_at: 'DATE', concept: 'VARCHAR' } as const;
  await tables.write(out, columns, rows(), { ownerOnly: true });
  return totals;
}

/** Two encounters of one day may have the same concept. The one that was known first stands for both. */
function withoutRepeats(events: PatientEvent[]): PatientEvent[] {
  const kept: PatientEvent[] = [];
  for (const event of events) {
    const last = kept.at(-1);
    if (last?.concept !== event.concept || last.day !== event.day) kept.push(event);
    else if ((event.knownAt ?? Infinity) < (last.knownAt ?? Infinity)) kept[kept.length - 1] = event;
  }
  return kept;
}
