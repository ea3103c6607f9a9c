import type { EventQuery, PatientEvent, PatientEvents, Tables } from '@medvec/sdk';
import type { Events } from '../../events/read-events.js';

/** Typed arrays have no null. */
const noDay = 2 ** 31 - 1;

/** Each patient's distinct events by day, in the order of the corpus. `all` is from `numberPatients`. */
export async function* streamPatients(
  tables: Tables,
  events: Events,
  all: string,
  { byEncounter, ...query }: EventQuery & { byEncounter: boolean },
): AsyncGenerator<PatientEvents> {
  const patients = await choosePatients(tables, all, query);
  const bag = byEncounter ? 'dense_rank() OVER (PARTITION BY ordinal ORDER BY bin)' : 'bin';
  const sorted = `
    SELECT ordinal, coalesce(day, ${noDay}), concept, (${bag})::INTEGER, coalesce(known, ${noDay}),
      coalesce(known_time, ${noDay})
    FROM (${events.select}) JOIN ${patients} USING (patient) ORDER BY 1, 2, 3, 4, 5, 6`;
  const rows = tables.numbers(sorted)[Symbol.asyncIterator]();
  const orNull = (day: number) => (day === noDay ? null : day);
  try {
    let batch = await rows.next();
    let row = 0;
    const ids = `SELECT patient, held_out, ordinal FROM ${patients} ORDER BY ordinal`;
    for await (const some of tables.stream<[string, boolean, number]>(ids)) {
      for (const [patient, heldOut, ordinal] of some) {
        const own: PatientEvents['events'] = [];
        while (!batch.done) {
          const [ordinals, days, concepts, bags, known, times] = batch.value;
          for (; row < ordinals.length && ordinals[row] === ordinal; row++) {
            const [concept, day, last] = [events.keys[concepts[row]], orNull(days[row]), own.at(-1)];
            // Of a day's repeats, the first was known soonest.
            if (last?.concept === concept && last.day === day && last.bag === bags[row]) continue;
            const event: PatientEvent = { concept, day, knownAt: orNull(known[row]), bag: bags[row] };
            if (times[row] !== noDay) event.knownTime = times[row];
            own.push(event);
          }
          if (row < ordinals.length) break;
          [batch, row] = [await rows.next(), 0];
        }
        yield { patient, heldOut, events: own };
      }
    }
  } finally {
    await rows.return?.();
  }
}

async function choosePatients(
  tables: Tables,
  all: string,
  { patients, limits }: EventQuery,
): Promise<string> {
  if (!patients && !limits) return all;
  function* ids() {
    for (const patient of patients!) yield [patient];
  }
  const wanted = patients && (await tables.load({ patient: 'VARCHAR' }, ids()));
  const most = (limit = Infinity) => Math.floor(Math.min(limit, noDay));
  const name = tables.uniqueName('chosen');
  await tables.run(`
    CREATE TABLE ${name} AS FROM ${all} ${wanted ? `SEMI JOIN ${wanted} USING (patient)` : ''}
    QUALIFY row_number() OVER (PARTITION BY held_out ORDER BY ordinal)
      <= if(held_out, ${most(limits?.heldOut)}, ${most(limits?.training)})`);
  return name;
}
