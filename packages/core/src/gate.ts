import { compareText } from './keys.js';
import type { Warning } from './results.js';
import { countOf, formatCount } from './wording.js';

/** The smallest cell that CMS lets anyone publish. */
export const smallestCell = 11;

/** A total that may be passed on: never a number from 1 to one less than the smallest cell. */
export type MaskedTotal = number | `fewer than ${number}`;

interface SystemTotals {
  system: string;
  codes: number;
  leftOut: Record<string, number>;
}

/**
 * What stands between the records and all that is stored. A code, a system's name, a label or a word passes
 * only if enough distinct patients have that very text.
 */
export class Gate {
  /** Stands for every system whose name does not pass. */
  static readonly otherSystem = 'other';

  /** For the terminal of whoever holds the records. */
  static readonly open = new Gate(1);

  /** The text with each of these names, where it stands as a whole, replaced by its alias. */
  static conceal(text: string, aliases: ReadonlyMap<string, string>): string {
    const found = [...aliases.keys()].filter((name) => name !== '' && text.includes(name));
    const longestFirst = found.sort((a, b) => b.length - a.length).map((name) => name.replace(/\W/g, '\\$&'));
    const names = new RegExp(`(?<!\\w)(?:${longestFirst.join('|')})(?!\\w)`, 'g');
    return found.length === 0 ? text : text.replace(names, (name) => aliases.get(name)!);
  }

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

  /** The same totals, with those of the systems whose names do not pass added up as one. */
  systems(systems: SystemTotals[], patientsOf: (system: string) => number): SystemTotals[] {
    const merged = new Map<string, SystemTotals>();
    for (const { system: name, codes, leftOut } of systems) {
      const system = this.system(name, patientsOf(name));
      const sum = merged.get(system) ?? { system, codes: 0, leftOut: {} };
      merged.set(system, sum);
      sum.codes += codes;
      for (const [reason, count] of Object.entries(leftOut))
        sum.leftOut[reason] = (sum.leftOut[reason] ?? 0) + count;
    }
    return [...merged.values()];
  }

  /** The count of one concept, pair or row of a list, or a number of concepts: exact, unless it is small. */
  count(count: number): MaskedTotal {
    return count > 0 && !this.passes(count) ? `fewer than ${this.minPatients}` : count;
  }

  /** A total of rows, mentions, patients or cases. It is rounded, because two totals can be subtracted. */
  total(count: number): MaskedTotal {
    return this.passes(count) ? this.round(count) : this.count(count);
  }

  /** To the nearest ten, but never down to a small cell. */
  round(count: number): number {
    if (this.passes(1) || count === 0) return count;
    return 10 * Math.max(Math.round(count / 10), Math.ceil(this.minPatients / 10));
  }

  /**
   * The patients with which a pair is released, or 0 if it is withheld. A pair that comes close to the rarer of
   * its concepts is given as a lower bound, so that subtraction shows no small cell, and no whole group.
   */
  releasedCount(both: number, first: number, second: number): number {
    const released = this.passes(1) ? both : Math.min(both, Math.min(first, second) - this.minPatients);
    return this.passes(released) ? released : 0;
  }

  /** Whether a released count may fall short. It does not look at the true count, or it would tell of that. */
  isBound(released: number, first: number, second: number): boolean {
    return !this.passes(1) && released === Math.min(first, second) - this.minPatients;
  }

  /** A total, as `2,000 rows` or `fewer than 11 rows`. */
  format(total: number, noun?: string, plural?: string): string {
    return inWords(this.total(total), noun, plural);
  }

  formatCount(count: number, noun?: string): string {
    return inWords(this.count(count), noun);
  }

  /** A warning with its totals masked or rounded. Nothing tells what the figures in plain text count. */
  warning({ message, parts }: Pick<Warning, 'message' | 'parts'>): string {
    if (!parts) return /\d/.test(message) ? 'A warning with figures, which is in results.json.' : message;
    return parts
      .map((part) => (typeof part === 'string' ? part : this.format(part.count, part.noun, part.plural)))
      .join('');
  }
}

function inWords(count: MaskedTotal, noun?: string, plural = `${noun}s`): string {
  if (typeof count === 'string') return noun ? `${count} ${plural}` : count;
  return noun ? countOf(count, noun, plural) : formatCount(count);
}
