import type { EventQuery, Tables } from '@medvec/sdk';
import { noDay, type EventBatch } from '@medvec/sdk/unstable';
import type { Events } from '../../events/read-events.js';
import type { DatedRows } from './dated-rows.js';
import type { SortedEvents } from './sorted-events.js';

/** Each patient's distinct events by day, in the order of the corpus. */
export async function* batchPatients(
  tables: Tables,
  events: Events<DatedRows>,
  records: SortedEvents,
  query: EventQuery,
): AsyncGenerator<EventBatch> {
  const chosen = await choosePatients(tables, records.patients, query);
  const wanted = new Uint8Array(records.heldOut.length);
  for await (const [ordinals] of tables.numbers(`SELECT ordinal FROM ${chosen}`))
    for (const ordinal of ordinals) wanted[ordinal] = 1;

  const inOrder = tables.stream<[string]>(`SELECT patient FROM ${chosen} ORDER BY ordinal`);
  const ids = inOrder[Symbol.asyncIterator]();
  const waiting: string[] = [];
  let columns = roomFor(0);
  try {
    for await (const { first, end, records: sorted } of records.walk({
      values: events.tables,
      by: 'events',
      wanted,
    })) {
      const ordinals: number[] = [];
      for (let ordinal = first; ordinal < end; ordinal++) if (wanted[ordinal]) ordinals.push(ordinal);
      while (waiting.length < ordinals.length)
        for (const [id] of (await ids.next()).value as [string][]) waiting.push(id);
      const most = sorted.length / records.layout.words;
      if (columns.concepts.length < most) columns = roomFor(Math.ceil(1.25 * most));
      const offsets = takeDistinct(sorted, ordinals, records, columns);
      const length = offsets[ordinals.length];
      const days = columns.days.subarray(0, length);
      yield {
        keys: events.keys,
        patients: waiting.splice(0, ordinals.length),
        heldOut: ordinals.map((ordinal) => records.heldOut[ordinal] === 1),
        offsets,
        concepts: columns.concepts.subarray(0, length),
        days,
        knownAt: records.layout.knownAt ? columns.knownAt.subarray(0, length) : days,
        knownTimes: records.layout.knownTime ? columns.knownTimes.subarray(0, length) : undefined,
        bags: columns.bags.subarray(0, length),
      };
    }
  } finally {
    await ids.return?.();
  }
}

function roomFor(events: number) {
  const column = () => new Int32Array(events);
  return {
    concepts: new Uint32Array(events),
    days: column(),
    knownAt: column(),
    knownTimes: column(),
    bags: column(),
  };
}

/** Fills the columns, and gives each patient's offset. Of a day's repeats in one bag, the first was known soonest. */
function takeDistinct(
  sorted: Int32Array,
  ordinals: number[],
  { layout: { words, encounter, knownAt, knownTime }, bins: { first, ofDay } }: SortedEvents,
  columns: ReturnType<typeof roomFor>,
): Uint32Array {
  const { concepts, days, bags } = columns;
  const offsets = new Uint32Array(ordinals.length + 1);
  for (let patient = 0, at = 0, to = 0; patient < ordinals.length; offsets[++patient] = to) {
    for (
      const start = to, ordinal = ordinals[patient];
      at < sorted.length && sorted[at] === ordinal;
      at += words
    ) {
      const day = sorted[at + 1];
      const bag = encounter ? sorted[at + encounter] : day === noDay ? 0 : ofDay[day - first];
      if (to > start && concepts[to - 1] === sorted[at + 2] && days[to - 1] === day && bags[to - 1] === bag)
        continue;
      if (knownAt) columns.knownAt[to] = sorted[at + knownAt];
      if (knownTime) columns.knownTimes[to] = sorted[at + knownTime];
      concepts[to] = sorted[at + 2];
      days[to] = day;
      bags[to++] = bag;
    }
  }
  return offsets;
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
