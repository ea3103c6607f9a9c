import { compareText } from './keys.js';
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

  total(count: number): MaskedTotal {
    return count > 0 && !this.passes(count) ? `fewer than ${this.minPatients}` : count;
  }

  /** `2,000 rows`, or `fewer than 11 rows`. */
  format(count: number, noun?: string): string {
    const total = this.total(count);
    if (typeof total === 'string') return noun ? `${total} ${noun}s` : total;
    return noun ? countOf(total, noun) : formatCount(total);
  }

  /** Masks the small totals in a message: the whole numbers that stand alone, and are no place or option. */
  totalsIn(message: string): string {
    const totals =
      /`[^`]*`|\b(?:step|line|column|level|fold) \d+|(?<!\S)(\d+)(?=[.,;:)]?(?:\s|$))( [a-z]+\b)?/g;
    return message.replace(totals, (text, digits?: string, word: string = '') => {
      const total = this.total(Number(digits ?? 0));
      if (typeof total === 'number') return text;
      // A noun left in the singular would tell that there was one.
      return total + word + (digits === '1' && !/^( (of|to|in|and|or|\w*s))?$/.test(word) ? 's' : '');
    });
  }
}
