import { rm, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { CorpusWriter, type Corpus, type Log, type Progress } from '@medvec/core';
import type { Tables } from '@medvec/tables';
import type { BagSizes } from './bag-sizes.js';
import type { ClaimsOptions } from './options.js';
import type { Events } from './read-events.js';
import { selectConcepts, type Selection, type Tally } from './vocabulary.js';

interface Services {
  tables: Tables;
  scratch: string;
  log: Log;
  progress: Progress;
  signal: AbortSignal;
}

/**
 * Makes a table of `patient` and `ordinal`. The order is that of a hash, so that any stretch of patients is a
 * fair sample, however the files were sorted.
 */
export async function numberPatients(tables: Tables, events: Events): Promise<string> {
  const name = tables.uniqueName('patients');
  await tables.run(`
    CREATE TABLE ${name} AS
    SELECT patient, (row_number() OVER (ORDER BY md5_number(patient), patient) - 1)::INTEGER AS ordinal
    FROM (SELECT DISTINCT patient FROM (${events.patients}))`);
  return name;
}

/** Sorts the events into bags on disk. Which concepts are rare shows only at the end, so it takes two passes. */
export async function writeBags(
  events: Events,
  patients: string,
  options: ClaimsOptions,
  services: Services,
) {
  const { scratch, log } = services;
  const draft = join(scratch, 'all-bags');
  await mkdir(draft, { recursive: true, mode: 0o700 });
  const bin = options.interval === 'encounter' ? 'dense_rank() OVER (ORDER BY bin)' : 'bin';
  const sorted = `
    SELECT ordinal, (${bin})::INTEGER, concept FROM (${events.select}) JOIN ${patients} USING (patient)
    ORDER BY 1, 2, 3`;
  const { all, tally } = await writeDistinct(sorted, events, join(draft, 'block'), services);
  const selection = selectConcepts(events.keys, tally, options.minPatients, log);
  const { corpus, sizes } = await writeSelected(all, selection, join(scratch, 'bags'), services.signal);
  await rm(draft, { recursive: true });
  return { corpus, sizes, patients: corpus.patients, selection };
}

async function writeDistinct(
  sorted: string,
  { keys, report }: Events,
  prefix: string,
  { tables, progress }: Services,
) {
  const writer = new CorpusWriter(prefix);
  const tally: Tally = { mentions: new Float64Array(keys.length), patients: new Float64Array(keys.length) };
  const lastPatientOf = new Int32Array(keys.length).fill(-1);
  const codes = report.systems.reduce((sum, system) => sum + system.codes, 0);
  let bag: number[] = [];
  let [patient, bin, isNewPatient, done] = [-1, 0, false, 0];
  progress('Making bags', 0, codes);
  for await (const [patients, bins, concepts] of tables.numbers(sorted)) {
    for (let row = 0; row < concepts.length; row++) {
      const concept = concepts[row];
      if (patients[row] !== patient || bins[row] !== bin) {
        if (bag.length > 0) writer.add(bag, isNewPatient);
        bag = [];
        isNewPatient = patients[row] !== patient;
        patient = patients[row];
        bin = bins[row];
      } else if (concept === bag[bag.length - 1]) continue;
      bag.push(concept);
      tally.mentions[concept]++;
      if (lastPatientOf[concept] !== patient) tally.patients[concept]++;
      lastPatientOf[concept] = patient;
    }
    // Recoding may make more events than there were codes.
    progress('Making bags', Math.min((done += concepts.length), codes - 1), codes);
  }
  writer.add(bag, isNewPatient);
  progress('Making bags', codes, codes);
  return { all: writer.finish({ keys, counts: tally.mentions }, { ordered: false }), tally };
}

async function writeSelected(
  all: Corpus,
  { ids, vocabulary }: Selection,
  prefix: string,
  signal: AbortSignal,
) {
  const writer = new CorpusWriter(prefix);
  const sizes: BagSizes = new Map();
  let patient = -1;
  for (let block = 0; block < all.blocks; block++) {
    signal.throwIfAborted();
    const { offsets, concepts, patients } = await all.readBlock(block);
    for (let index = 0; index < patients.length; index++) {
      const bag: number[] = [];
      for (let at = offsets[index]; at < offsets[index + 1]; at++) {
        if (ids[concepts[at]] >= 0) bag.push(ids[concepts[at]]);
      }
      if (bag.length === 0) continue;
      writer.add(bag, patients[index] !== patient);
      patient = patients[index];
      sizes.set(bag.length, (sizes.get(bag.length) ?? 0) + 1);
    }
  }
  return { corpus: writer.finish(vocabulary, { ordered: false }), sizes };
}
