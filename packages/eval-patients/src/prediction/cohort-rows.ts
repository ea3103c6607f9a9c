import { formatCount, InputError, remember, type PatientEvent } from '@medvec/sdk';
import type { OneHot } from './design.js';

/** All that a prediction needs but the vectors: a row for each patient and index date. */
export interface Cohort {
  /** A column for each concept and look-back: `concept * windows + window`. */
  codes: OneHot;
  concepts: string[];
  windows: number;
  /** For each of `codes.ones`, the last day on which the patient had it. */
  days: Int32Array;
  outcomes: Uint8Array;
  /** Each row's patient, numbered within their side. */
  owners: Uint32Array;
  /** Rows, with a patient's together and the patients in a random order. */
  training: Uint32Array;
  heldOut: Uint32Array;
}

const mostOnes = 50_000_000;

/** Gathers rows until a side has its most. */
export class CohortRows {
  isFull = false;
  private readonly ids = new Map<string, number>();
  private readonly starts = [0];
  private readonly ones: number[] = [];
  private readonly days: number[] = [];
  private readonly outcomes: number[] = [];
  private readonly owners: number[] = [];
  private readonly sides = [0, 1].map(() => ({ rows: [] as number[], patients: 0, last: '' }));

  constructor(
    private readonly windows: number,
    private readonly limits: number[],
  ) {}

  add(patient: string, heldOut: boolean, windows: readonly PatientEvent[][], outcome: number): void {
    const { ids, ones } = this;
    const side = this.sides[Number(heldOut)];
    if (side.rows.length >= this.limits[Number(heldOut)]) return void (this.isFull = true);
    if (side.last !== patient) side.patients++;
    side.last = patient;
    side.rows.push(this.outcomes.length);
    this.outcomes.push(outcome);
    this.owners.push(side.patients - 1);

    const lastDays = new Map<number, number>();
    windows.forEach((events, window) => {
      for (const { concept, day } of events) {
        const column = remember(ids, concept, () => ids.size) * this.windows + window;
        lastDays.set(column, Math.max(day ?? 0, lastDays.get(column) ?? -Infinity));
      }
    });
    for (const [column, day] of lastDays) {
      ones.push(column);
      this.days.push(day);
    }
    this.starts.push(ones.length);
    if (ones.length > mostOnes) {
      throw new InputError(
        `The cohort's rows hold more than the limit of ${formatCount(mostOnes)} concepts. Lower \`maxLabels\`, or shorten \`lookBack\`.`,
        { option: ['maxLabels'] },
      );
    }
  }

  finish(): Cohort {
    const { ids, windows } = this;
    const [training, heldOut] = this.sides.map(({ rows }) => Uint32Array.from(rows));
    return {
      codes: {
        starts: Uint32Array.from(this.starts),
        ones: Uint32Array.from(this.ones),
        columns: ids.size * windows,
      },
      concepts: [...ids.keys()],
      windows,
      days: Int32Array.from(this.days),
      outcomes: Uint8Array.from(this.outcomes),
      owners: Uint32Array.from(this.owners),
      training,
      heldOut,
    };
  }
}
