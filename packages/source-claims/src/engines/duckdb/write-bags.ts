import { join } from 'node:path';
import { CorpusWriter, type Services } from '@medvec/sdk';

import type { ClaimsOptions } from '../../options/options.js';
import type { Events } from '../../events/read-events.js';
import type { Split } from '../../events/split.js';
import type { DuckDbEngine } from './duckdb-engine.js';
import { selectBags } from '../../bags/select-bags.js';
import { selectConcepts, type Tally } from '../../bags/vocabulary.js';

/**
 * Makes a table of `patient`, `held_out` and `ordinal`. The order is that of a hash, so that any stretch of patients is a
 * fair sample, however the files were sorted.
 */
export async function numberPatients(engine: DuckDbEngine, events: Events, split: Split): Promise<string> {
  const name = engine.tables.uniqueName('patients');
  const all = `(SELECT DISTINCT patient FROM (${events.patients}))`;
  const held = await split.heldOut(engine, all);
  await engine.tables.run(`
    CREATE TABLE ${name} AS
    SELECT patient, ${held ? `patient IN (FROM ${held})` : 'false'} AS held_out,
      (row_number() OVER (ORDER BY md5_number(patient), patient) - 1)::INTEGER AS ordinal
    FROM ${all}`);
  return name;
}

/** Sorts the events into bags on disk. Which concepts are rare shows only at the end. */
export async function writeBags(
  events: Events,
  patients: string,
  options: ClaimsOptions,
  services: Services,
) {
  const { scratch, log } = services;

  const bin = options.interval === 'encounter' ? 'dense_rank() OVER (ORDER BY bin)' : 'bin';
  const sorted = `
    SELECT ordinal, (${bin})::INTEGER, concept FROM (${events.training}) JOIN ${patients} USING (patient)
    ORDER BY 1, 2, 3`;
  const { all, tally } = await writeDistinct(sorted, events, join(scratch, 'bags'), services);
  const selection = selectConcepts(events, tally, options.minPatients, log);
  const { corpus, sizes } = await selectBags(all, selection, services.signal);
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
