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
  let tally!: Tally;
  const blocks = { concepts: keys.length, onTally: (own: Tally) => (tally = own) };
  progress('Making bags', 0, records.heldOut.length);
  for await (const { block, end } of records.walk({ values: events.tables, by: 'bags', blocks })) {
    writer.addAll(block);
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
