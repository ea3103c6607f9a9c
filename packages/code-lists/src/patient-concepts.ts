import { indexKeys, type EventBatch } from '@medvec/core';
import { finalSelection, type ListRow } from './list-origin.js';
import { fittingKeys } from './selection.js';

export interface ListTotals {
  /** Everyone in the records. */
  patients: number;
  /** Those whom the seeds select, as their SQL does. */
  selected: number;
  /** Those of them who have no listed seed, but only one that is too rare to list. */
  unlisted: number;
  /** Those whom the seeds and the proposals would select together. */
  withProposals: number;
}

/** Ends a patient's concepts. */
const end = -1;

/** Which concepts each patient has ever had, at four bytes for each. */
export class PatientConcepts {
  keys: readonly string[] = [];
  /** Distinct patients for each of `keys`. */
  readonly patients: number[] = [];
  private readonly blocks: Int32Array[] = [];
  private everyone = 0;

  static async read(batches: AsyncIterable<EventBatch>): Promise<PatientConcepts> {
    const records = new PatientConcepts();
    const lastPatients: number[] = [];
    for await (const batch of batches) records.add(batch, lastPatients);
    return records;
  }

  private add({ keys, offsets, concepts }: EventBatch, lastPatients: number[]): void {
    this.keys = keys;
    while (lastPatients.length < keys.length) {
      lastPatients.push(0);
      this.patients.push(0);
    }
    const block = new Int32Array(offsets[offsets.length - 1] + offsets.length);
    let length = 0;
    for (let own = 1; own < offsets.length; own++) {
      const patient = ++this.everyone;
      for (let at = offsets[own - 1]; at < offsets[own]; at++) {
        const concept = concepts[at];
        if (lastPatients[concept] === patient) continue;
        lastPatients[concept] = patient;
        this.patients[concept]++;
        block[length++] = concept;
      }
      block[length++] = end;
    }
    this.blocks.push(block.slice(0, length));
  }

  /** Gives each row its `patients`, and as `adds` those of them whom no row above has. The seeds come first. */
  count(rows: readonly ListRow[]): ListTotals {
    const rowOf = indexKeys(rows.map(({ key }) => key));
    const selection = finalSelection(rows.filter(({ seed }) => seed !== false));
    const selectedKeys = new Set([...selection.codes, ...fittingKeys(selection, this.keys)]);
    const places = Int32Array.from(this.keys, (key) => rowOf.get(key) ?? rows.length);
    const isSelected = Uint8Array.from(this.keys, (key) => Number(selectedKeys.has(key)));
    const adds = new Float64Array(rows.length + 1);
    const totals = { patients: this.everyone, selected: 0, unlisted: 0, withProposals: 0 };
    for (const block of this.blocks) {
      for (let at = 0, first = rows.length, selected = 0; at < block.length; at++) {
        if (block[at] !== end) {
          first = Math.min(first, places[block[at]]);
          selected |= isSelected[block[at]];
          continue;
        }
        adds[first]++;
        totals.selected += selected;
        if (selected && !rows[first]?.seed) totals.unlisted++;
        if (selected || first < rows.length) totals.withProposals++;
        first = rows.length;
        selected = 0;
      }
    }
    const idOf = indexKeys(this.keys);
    rows.forEach((row, place) => {
      row.patients = idOf.has(row.key) ? this.patients[idOf.get(row.key)!] : 0;
      row.adds = adds[place];
    });
    return totals;
  }
}
