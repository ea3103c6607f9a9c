import {
  countOf,
  formatCount,
  formatShare,
  indexKeys,
  InputError,
  type DayWindow,
  type Log,
} from '@medvec/core';
import { isWithin, longestWindow, type History } from './histories.js';

/** Finds the rows that an embedding has for each patient's concepts, and keeps count of those that have none. */
export class ConceptRows {
  /** The histories that were counted: one for each patient and index date. */
  histories = 0;
  /** Those none of whose concepts has a vector. */
  empty = 0;
  /** Of the last history: how many distinct concepts it has, and by row the last day of each that has one. */
  concepts = 0;
  readonly lastDays: Int32Array;
  private readonly rowOf: Map<string, number>;
  private readonly found: Uint32Array;
  /** By the source's concept: its row or -1, and the last search that met it. */
  private rows = new Int32Array();
  private metIn = new Int32Array();
  private searches = 0;
  private readonly totals = { concepts: 0, known: 0 };
  private readonly unknown = new Set<string>();

  constructor(private readonly keys: readonly string[]) {
    this.rowOf = indexKeys(keys);
    this.found = new Uint32Array(keys.length);
    this.lastDays = new Int32Array(keys.length);
  }

  /** The rows of the distinct concepts that have a vector, in ascending order. They last until the next search. */
  find({ events }: History, window?: DayWindow): Uint32Array {
    const { found, lastDays } = this;
    let [concepts, known] = [0, 0];
    if (events) {
      const { batch, from, to } = events;
      if (batch.keys.length > this.rows.length) this.learn(batch.keys);
      const { rows, metIn } = this;
      const search = ++this.searches;
      for (let at = to - 1; at >= from; at--) {
        const concept = batch.concepts[at];
        if (metIn[concept] === search || (window && !isWithin(batch, at, window))) continue;
        metIn[concept] = search;
        concepts++;
        if (rows[concept] >= 0) lastDays[(found[known++] = rows[concept])] = batch.days[at];
        else if (this.unknown.size < 3) this.unknown.add(batch.keys[concept]);
      }
    }
    this.concepts = concepts;
    return found.subarray(0, known).sort();
  }

  /** As `find` in the longest of the history's windows, and counts it. */
  count(history: History): Uint32Array {
    const rows = this.find(history, longestWindow(history));
    this.histories++;
    this.empty += Number(rows.length === 0);
    this.totals.concepts += this.concepts;
    this.totals.known += rows.length;
    return rows;
  }

  /** Says how much the vectors covered. Nothing at all is an error. */
  conclude(log: Log, noun = 'patient'): void {
    const { concepts, known } = this.totals;
    if (concepts === 0) return log.warn('No patient has an event to use.');
    if (known === 0) {
      throw new InputError(
        `0 of the patients' ${formatCount(concepts)} concepts matched the vectors. They look like ` +
          `${[...this.unknown].sort().join(', ')}, and the vectors' keys like ${this.keys.slice(0, 3).join(', ')}.`,
      );
    }
    log.info(
      `${formatShare(known / concepts)} of the concepts of ${countOf(this.histories, noun)} have a vector.` +
        (this.empty > 0 ? ` Those with none: ${formatCount(this.empty)}.` : ''),
    );
  }

  private learn(keys: readonly string[]): void {
    this.rows = Int32Array.from(keys, (key) => this.rowOf.get(key) ?? -1);
    this.metIn = new Int32Array(keys.length);
  }
}
