import { compareText } from './concept-key.js';

/** The smallest cell that CMS lets anyone publish. */
export const smallestCell = 11;

/** A total that may be passed on: never a number from 1 to one less than the smallest cell. */
export type MaskedTotal = number | `fewer than ${number}`;

/**
 * What stands between the records and all that is stored. A code, a system's name, a label or a word passes
 * only if enough distinct patients have that very text.
 */
export class Gate {
  /** Stands for every system whose name does not pass. */
  static readonly otherSystem = 'other';

  constructor(readonly minPatients = smallestCell) {}

  passes(patients: number): boolean {
    return patients >= this.minPatients;
  }

  /** The wording that most patients have, if it passes. Of equals, the first by spelling. */
  commonest(wordings: Iterable<readonly [text: string, patients: number]>): string | undefined {
    const passing = [...wordings].filter(([, patients]) => this.passes(patients));
    return passing.sort(([a, inA], [b, inB]) => inB - inA || compareText(a, b))[0]?.[0];
  }

  system(name: string, patients: number): string {
    return this.passes(patients) ? name : Gate.otherSystem;
  }

  total(count: number): MaskedTotal {
    return count > 0 && !this.passes(count) ? `fewer than ${this.minPatients}` : count;
  }
}
