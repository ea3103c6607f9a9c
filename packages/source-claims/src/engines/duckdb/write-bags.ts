import { join } from 'node:path';
import { CorpusWriter, type Services } from '@medvec/sdk';
import { selectBags } from '../../bags/select-bags.js';
import { selectConcepts, type Tally } from '../../bags/vocabulary.js';
import type { Events } from '../../events/read-events.js';
import type { DatedRows } from './dated-rows.js';
import type { SortedEvents } from './sorted-events.js';

/** Sorts the events into bags on disk. Which concepts are rare shows only at the end. */
export async function writeBags(
  events: Events<DatedRows>,
  records: SortedEvents,
  minPatients: number,
  { scratch, log, progress, signal }: Pick<Services, 'scratch' | 'log' | 'progress' | 'signal'>,
) {
  const { keys } = events;
  const writer = new CorpusWriter(join(scratch, 'bags'));
  const tally: Tally = { mentions: new Float64Array(keys.length), patients: new Float64Array(keys.length) };
  const lastPatientOf = new Int32Array(keys.length).fill(-1);
  const bag = new Uint32Array(keys.length);
  progress('Making bags', 0, records.heldOut.length);
  for await (const { sorted, end } of records.walk({ values: events.tables, by: 'bags' })) {
    addBags(sorted, writer, tally, lastPatientOf, bag);
    progress('Making bags', end, records.heldOut.length);
  }
  const all = writer.finish({ keys, counts: tally.mentions }, { ordered: false });
  const selection = selectConcepts(events, tally, minPatients, log);
  const { corpus, sizes } = await selectBags(
    all,
    selection,
    new CorpusWriter(join(scratch, 'selected')),
    signal,
  );
  return { corpus, sizes, patients: corpus.patients, withEvents: all.patients, selection };
}

function addBags(
  sorted: Int32Array,
  writer: CorpusWriter,
  { mentions, patients }: Tally,
  lastPatientOf: Int32Array,
  bag: Uint32Array,
): void {
  for (let at = 0, previous = -1; at < sorted.length;) {
    const patient = sorted[at];
    const bin = sorted[at + 1];
    let size = 0;
    for (let last = -1; at < sorted.length && sorted[at + 1] === bin && sorted[at] === patient; at += 3) {
      const concept = sorted[at + 2];
      // The test for a repeat is arithmetic, as a branch would often be mispredicted.
      const isNew = Number(concept !== last);
      bag[size] = last = concept;
      size += isNew;
      mentions[concept] += isNew;
      patients[concept] += Number(lastPatientOf[concept] !== patient);
      lastPatientOf[concept] = patient;
    }
    writer.add(bag, patient !== previous, size);
    previous = patient;
  }
}
