import { indexKeys, type EventBatch } from '@medvec/core';
import { finalSelection, type ListRow } from './list-origin.js';
import { fittingKeys } from './selection.js';

export interface ListTotals {
  /** Everyone in the records. */
  patients: number;
  /** Those whom the finished list selects, as its SQL does. */
  selected: number;
  /** Those of them who have no row's code, but only one that is too rare to list. */
  unlisted: number;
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

  /** Gives each row its `patients`, and as `adds` those of them whom no row above has. */
  count(rows: readonly ListRow[]): ListTotals {
    const rowOf = indexKeys(rows.map(({ key }) => key));
    const selection = finalSelection(rows);
    const selectedKeys = new Set([...selection.codes, ...fittingKeys(selection, this.keys)]);
    const places = Int32Array.from(this.keys, (key) => rowOf.get(key) ?? rows.length);
    // The first bit is for a selected code, and the second for one that also has a row.
    const marks = Uint8Array.from(this.keys, (key) => (selectedKeys.has(key) ? (rowOf.has(key) ? 3 : 1) : 0));
    const [adds, byMark] = [new Float64Array(rows.length + 1), new Float64Array(4)];
    for (const block of this.blocks) {
      for (let at = 0, first = rows.length, mark = 0; at < block.length; at++) {
        if (block[at] !== end) {
          first = Math.min(first, places[block[at]]);
          mark |= marks[block[at]];
          continue;
        }
        adds[first]++;
        byMark[mark]++;
        first = rows.length;
        mark = 0;
      }
    }
    const idOf = indexKeys(this.keys);
    rows.forEach((row, place) => {
      row.patients = idOf.has(row.key) ? this.patients[idOf.get(row.key)!] : 0;
      row.adds = adds[place];
    });
    return { patients: this.everyone, selected: byMark[1] + byMark[3], unlisted: byMark[1] };
  }
}
