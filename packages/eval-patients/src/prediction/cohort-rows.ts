import { InputError, type PatientEvent } from '@medvec/sdk';
import { formatCount, remember, SparseFeatures } from '@medvec/sdk/unstable';

/** A row for each patient and index date. */
export interface Rows {
  /** A column for each concept and look-back: `concept * windows + window`. */
  codes: SparseFeatures;
  concepts: string[];
  windows: number;
  /** For each of `codes.entries`, the last day on which the patient had it. */
  days: Int32Array;
  outcomes: Uint8Array;
  patients: string[];
  /** Null where the outcomes have no dates. */
  indexDays: (number | null)[];
  /** Each row's patient, numbered within their side. */
  owners: Uint32Array;
  /** Rows, with a patient's together and the patients in a random order. */
  training: Uint32Array;
  heldOut: Uint32Array;
}

export interface Row {
  patient: string;
  heldOut: boolean;
  indexDay: number | null;
  /** For each look-back, the events that may be used. */
  windows: readonly PatientEvent[][];
  outcome: number;
}

const mostEntries = 50_000_000;

/** Gathers rows until a side has its most. */
export class CohortRows {
  private readonly ids = new Map<string, number>();
  private readonly starts = [0];
  private readonly entries: number[] = [];
  private readonly days: number[] = [];
  /** Where each column was last entered. */
  private readonly places: number[] = [];
  private readonly outcomes: number[] = [];
  private readonly patients: string[] = [];
  private readonly indexDays: Rows['indexDays'] = [];
  private readonly owners: number[] = [];
  private readonly sides = [0, 1].map(() => ({ rows: [] as number[], patients: 0, last: '' }));

  constructor(
    private readonly windows: number,
    private readonly limits: number[],
  ) {}

  /** Says whether there was room. */
  add({ patient, heldOut, indexDay, windows, outcome }: Row): boolean {
    const side = this.sides[Number(heldOut)];
    if (side.rows.length >= this.limits[Number(heldOut)]) return false;
    if (side.last !== patient) side.patients++;
    side.last = patient;
    side.rows.push(this.outcomes.length);
    this.outcomes.push(outcome);
    this.patients.push(patient);
    this.indexDays.push(indexDay);
    this.owners.push(side.patients - 1);
    this.addCodes(windows);
    return true;
  }

  private addCodes(windows: Row['windows']): void {
    const { ids, entries, days, places } = this;
    const start = entries.length;
    windows.forEach((events, window) => {
      for (const { concept, day } of events) {
        const column = remember(ids, concept, () => ids.size) * this.windows + window;
        if (places[column] >= start) days[places[column]] = Math.max(day ?? 0, days[places[column]]);
        else {
          places[column] = entries.push(column) - 1;
          days.push(day ?? 0);
        }
      }
    });
    this.starts.push(entries.length);
    if (entries.length > mostEntries) {
      throw new InputError(
        `The cohort's rows hold more than the limit of ${formatCount(mostEntries)} concepts. Lower \`maxLabels\`, or shorten \`lookBack\`.`,
        { option: ['maxLabels'] },
      );
    }
  }

  finish(): Rows {
    const { ids, windows, patients, indexDays } = this;
    const [training, heldOut] = this.sides.map(({ rows }) => new Uint32Array(rows));
    return {
      codes: new SparseFeatures(
        ids.size * windows,
        new Uint32Array(this.starts),
        new Uint32Array(this.entries),
      ),
      concepts: [...ids.keys()],
      windows,
      days: new Int32Array(this.days),
      outcomes: new Uint8Array(this.outcomes),
      patients,
      indexDays,
      owners: new Uint32Array(this.owners),
      training,
      heldOut,
    };
  }
}

export function casesAmong(outcomes: Uint8Array, rows: Uint32Array): number {
  return rows.reduce((sum, row) => sum + outcomes[row], 0);
}

export function smallerClass(outcomes: Uint8Array, rows: Uint32Array): number {
  const cases = casesAmong(outcomes, rows);
  return Math.min(cases, rows.length - cases);
}
