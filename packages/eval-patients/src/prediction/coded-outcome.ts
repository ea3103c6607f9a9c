import { InputError, isInputError, message, total } from '@medvec/sdk';
import type { Log, PatientEvent } from '@medvec/sdk';
import { isKnownBefore, isoDay, readSpan } from '@medvec/sdk/patients';
import { CodeIndex, listOf, remember } from '@medvec/sdk/unstable';
import type { OutcomeOptions } from './options.js';
import type { Question } from './outcome-table.js';

const option = ['outcomes', 'codes'];

/** "Has one of these codes within so long", told from the patient's own events. */
export class CodedOutcome {
  private readonly patterns;
  private readonly known = new Map<string, boolean>();
  private readonly within;
  private lastDay = -Infinity;
  /** The day after each control's window. */
  private readonly ends: number[] = [];

  /** @param keys The source's concepts, which tell the system of a bare code. */
  constructor(options: OutcomeOptions, keys: readonly string[]) {
    const index = new CodeIndex(keys);
    this.patterns = listOf(options.codes).map((text) => ({ text, fits: readPattern(index, text).fits }));
    this.within = readSpan(options.within!);
  }

  /** Whether the patient had one of the codes before the index date, and within the window. */
  of(events: readonly PatientEvent[], { day: indexDay, time }: Question) {
    const end = this.within(indexDay!, 1);
    let [before, within] = [false, false];
    for (const event of events) {
      const { concept, day } = event;
      this.lastDay = Math.max(this.lastDay, day!);
      if (!remember(this.known, concept, () => this.patterns.some(({ fits }) => fits(concept)))) continue;
      if (day! < indexDay! || isKnownBefore(event, indexDay!, time)) before = true;
      else within ||= day! < end;
    }
    return { before, within };
  }

  countControl(indexDay: number): void {
    this.ends.push(this.within(indexDay, 1));
  }

  /** Once all rows are done: says which codes nobody has, and whether the records end too soon. */
  conclude(log: Log): void {
    const keys = [...this.known.keys()];
    const unused = this.patterns.filter(({ fits }) => !keys.some(fits)).map(({ text }) => text);
    if (unused.length === this.patterns.length) {
      throw new InputError(
        `No patient has ${unused.join(' or ')}. The source's concepts look like ${keys.slice(0, 3).join(', ')}.`,
        { option },
      );
    }
    if (unused.length > 0) log.detail(`No patient has ${unused.join(' or ')}.`);
    const cut = this.ends.filter((end) => end - 1 > this.lastDay).length;
    if (cut === 0) return;
    log.warn(
      message`The records end before \`within\` has passed for ${total(cut, 'control')}, so some of them may be cases.`,
    );
    log.detail(`They end on ${isoDay(this.lastDay)}.`);
  }
}

function readPattern(index: CodeIndex, text: string) {
  let pattern;
  try {
    pattern = index.read(text);
  } catch (error) {
    throw isInputError(error) ? new InputError(error.message, { option }) : error;
  }
  if (pattern) return pattern;
  throw new InputError(
    `"${text}" is no code, category, prefix or range of the source's. Write it with its system, as in ICD10CM:I21.`,
    { option },
  );
}
