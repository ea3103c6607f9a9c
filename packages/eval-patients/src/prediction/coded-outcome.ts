import {
  bareCode,
  canonicalKey,
  conceptKey,
  countOf,
  InputError,
  listOf,
  remember,
  systemOf,
} from '@medvec/sdk';
import type { Log, PatientEvent } from '@medvec/sdk';
import { canonicalSystem } from '@medvec/sdk/codes';
import { isoDay, readSpan } from '@medvec/sdk/patients';
import type { OutcomeOptions } from './options.js';

/** "Has one of these codes within so long", told from the patient's own events. */
export class CodedOutcome {
  private readonly patterns: { text: string; fits: (key: string) => boolean }[];
  private readonly known = new Map<string, boolean>();
  private readonly within;
  private lastDay = -Infinity;
  /** The day after each row's follow-up. */
  private readonly ends: number[] = [];

  constructor(private readonly options: OutcomeOptions) {
    this.patterns = listOf(options.codes).map((text) => ({ text, fits: matcherFor(text.trim()) }));
    this.within = readSpan(options.within!);
  }

  /** 1 or 0, or undefined for one who has had it already and is to be left out. */
  of(events: readonly PatientEvent[], indexDay: number): number | undefined {
    const end = this.within(indexDay, 1);
    let [before, after] = [false, false];
    for (const { concept, day } of events) {
      this.lastDay = Math.max(this.lastDay, day!);
      if (!remember(this.known, concept, () => this.patterns.some(({ fits }) => fits(concept)))) continue;
      before ||= day! < indexDay;
      after ||= day! >= indexDay && day! < end;
    }
    this.ends.push(end);
    return before && this.options.incident ? undefined : Number(after);
  }

  /** Once all rows are done: says which codes nobody has, and whether the records end too soon. */
  conclude(log: Log): void {
    const keys = [...this.known.keys()];
    const unused = this.patterns.filter(({ fits }) => !keys.some(fits)).map(({ text }) => text);
    if (unused.length === this.patterns.length) {
      throw new InputError(
        `No patient has ${unused.join(' or ')}. The source's concepts look like ${keys.slice(0, 3).join(', ')}. ` +
          'End a code in * to take all that begin so.',
        { option: ['outcomes', 'codes'] },
      );
    }
    if (unused.length > 0) log.detail(`No patient has ${unused.join(' or ')}.`);
    const cut = this.ends.filter((end) => end - 1 > this.lastDay).length;
    if (cut === 0) return;
    log.warn(
      `The records end before \`within\` has passed for ${countOf(cut, 'row')}, so some cases count as controls.`,
    );
    log.detail(`They end on ${isoDay(this.lastDay)}.`);
  }
}

/** A code also stands for itself with any suffix. In a prefix, dots and letter case do not matter. */
function matcherFor(text: string): (key: string) => boolean {
  if (!text.endsWith('*')) {
    const wanted = canonicalKey(text) ?? text;
    return (key) => key === wanted || key.startsWith(`${wanted}/`);
  }
  const plain = (key: string) => bareCode(key).replaceAll('.', '').toUpperCase();
  const [system, start] = [canonicalSystem(systemOf(text)), plain(text).slice(0, -1)];
  return (key) => conceptKey(system, bareCode(key)) === key && plain(key).startsWith(start);
}
