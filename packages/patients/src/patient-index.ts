import {
  compareText,
  countOf,
  dimensionsOf,
  formatCount,
  indexKeys,
  InputError,
  vectorAt,
  type Log,
  type Progress,
} from '@medvec/core';
import type { ConceptSpace } from '@medvec/vectors';
import { ConceptRows } from './concept-rows.js';
import { sideOf, type Histories, type Side } from './histories.js';
import { Transport } from './transport.js';

/** A part of one of the query's concepts that was moved to one of the other patient's. */
export interface ConceptMatch {
  from: string;
  to: string;
  /** A patient's shares add up to 1. */
  share: number;
  distance: number;
}

export interface SimilarPatient {
  patient: string;
  /** Where the source holds some patients out. */
  side?: Side;
  distance: number;
  /** The closest first. */
  matches: ConceptMatch[];
}

/** Bounds and distances are rounded differently, and a tie must not be pruned. */
const slack = 1 + 1e-9;
/** A gigabyte of distances, from each of the query's concepts to each concept that any patient has. */
const mostCosts = 2 ** 27;

/** Patients as sets of concepts, to search by Wasserstein distance. */
export class PatientIndex {
  private readonly rowOf: Map<string, number>;
  private readonly ids: string[] = [];
  private readonly sides: (Side | undefined)[] = [];
  /** The embedding's rows that any patient has. */
  private readonly used: number[] = [];
  /** Patient `p` has the concepts from `starts[p]` up to `starts[p + 1]`, each a place in `used`. */
  private concepts = new Uint32Array(1 << 16);
  private readonly starts = [0];

  private constructor(private readonly space: ConceptSpace) {
    this.rowOf = indexKeys(space.keys);
  }

  static async of(
    histories: Histories,
    space: ConceptSpace,
    { log, progress }: { log: Log; progress: Progress },
    { holdsOut = false } = {},
  ): Promise<PatientIndex> {
    const index = new PatientIndex(space);
    const finder = new ConceptRows(space.keys);
    const places = new Int32Array(space.keys.length).fill(-1);
    for await (const some of histories()) {
      for (const history of some) {
        const { patient } = history;
        if (patient === index.ids.at(-1))
          throw new InputError(
            `Patient "${patient}" has more than one index date. To compare patients, keep one each.`,
          );
        if (holdsOut) index.sides.push(sideOf(history));
        const rows = finder.count(history);
        for (let at = 0; at < rows.length; at++) {
          if (places[rows[at]] < 0) places[rows[at]] = index.used.push(rows[at]) - 1;
          rows[at] = places[rows[at]];
        }
        index.add(patient, rows);
      }
      progress('indexing', finder.histories);
    }
    finder.conclude(log);
    return index;
  }

  /** The ids of those who have a concept with a vector. No others can be found, or searched from. */
  get patients(): string[] {
    return this.ids.filter((_, patient) => this.starts[patient + 1] > this.starts[patient]);
  }

  /** The `k` patients nearest to another, or to a list of concepts. Ties go to the lower id. */
  similar(query: string | readonly string[], { k = 10 }: { k?: number } = {}): SimilarPatient[] {
    if (!Number.isInteger(k) || k < 1) throw new InputError('"k" must be a whole number, 1 or more.');
    const rows = this.rowsFor(query);
    const costs = this.costsTo(rows);
    const transport = new Transport(costs, rows.length);
    const bounds = this.lowerBounds(costs, rows.length);
    const candidates = [...this.ids.keys()].filter(
      (patient) => bounds[patient] < Infinity && this.ids[patient] !== query,
    );

    let best: { patient: number; distance: number }[] = [];
    let limit = Infinity;
    const trim = () =>
      (best = best
        .sort((a, b) => a.distance - b.distance || compareText(this.ids[a.patient], this.ids[b.patient]))
        .slice(0, k));
    for (const patient of candidates.sort((a, b) => bounds[a] - bounds[b])) {
      if (bounds[patient] > limit) break;
      const distance = transport.solve(this.conceptsOf(patient), limit);
      if (distance > limit) continue;
      // Sorting after every find would be slow for a large k.
      if (best.push({ patient, distance }) > 1.1 * k) limit = trim()[k - 1].distance * slack + Number.EPSILON;
    }
    return trim().map(({ patient, distance }) => ({
      patient: this.ids[patient],
      ...(this.sides[patient] && { side: this.sides[patient] }),
      distance,
      matches: this.matches(transport, costs, rows, this.conceptsOf(patient)),
    }));
  }

  private add(patient: string, concepts: Uint32Array): void {
    const start = this.starts.at(-1)!;
    if (start + concepts.length > this.concepts.length) {
      const grown = new Uint32Array(2 * (start + concepts.length));
      grown.set(this.concepts);
      this.concepts = grown;
    }
    this.concepts.set(concepts, start);
    this.starts.push(start + concepts.length);
    this.ids.push(patient);
  }

  private conceptsOf(patient: number): Uint32Array {
    return this.concepts.subarray(this.starts[patient], this.starts[patient + 1]);
  }

  private rowsFor(query: string | readonly string[]): number[] {
    if (typeof query !== 'string') {
      if (query.length === 0) throw new InputError('Give at least one concept.');
      return [...new Set(query.map((concept) => this.rowOf.get(this.space.find(concept))!))].sort(
        (a, b) => a - b,
      );
    }
    const patient = this.ids.indexOf(query);
    if (patient < 0)
      throw new InputError(`The source has no patient "${query}". Ids are text: 007 is not 7.`);
    const rows = Array.from(this.conceptsOf(patient), (place) => this.used[place]);
    if (rows.length === 0) throw new InputError(`Patient "${query}" has no concept with a vector.`);
    return rows;
  }

  /** For each used concept, its Euclidean distance to each of these rows. */
  private costsTo(rows: readonly number[]): Float64Array {
    const { space, used } = this;
    if (rows.length * used.length > mostCosts) {
      throw new InputError(
        `A query of ${countOf(rows.length, 'concept')} among ${formatCount(used.length)} needs more than the limit of ` +
          `${formatCount(mostCosts)} distances. Query with fewer, or use vectors of coarser codes.`,
      );
    }
    const costs = new Float64Array(used.length * rows.length);
    const queries = rows.map((row) => vectorAt(space, row));
    const dimensions = dimensionsOf(space);
    used.forEach((row, place) => {
      const vector = vectorAt(space, row);
      queries.forEach((query, j) => {
        let squares = 0;
        for (let column = 0; column < dimensions; column++) {
          const difference = vector[column] - query[column];
          squares += difference * difference;
        }
        costs[place * rows.length + j] = Math.sqrt(squares);
      });
    });
    return costs;
  }

  /** What each patient would cost if every concept could go whole to the nearest of the query's. */
  private lowerBounds(costs: Float64Array, width: number): Float64Array {
    const nearest = Float64Array.from(this.used, (_, place) =>
      costs.subarray(place * width, (place + 1) * width).reduce((a, b) => Math.min(a, b)),
    );
    const { starts, concepts } = this;
    return Float64Array.from(this.ids, (_, patient) => {
      let sum = 0;
      for (let at = starts[patient]; at < starts[patient + 1]; at++) sum += nearest[concepts[at]];
      const size = starts[patient + 1] - starts[patient];
      return size === 0 ? Infinity : sum / size;
    });
  }

  private matches(
    transport: Transport,
    costs: Float64Array,
    rows: readonly number[],
    concepts: Uint32Array,
  ): ConceptMatch[] {
    const { keys } = this.space;
    transport.solve(concepts);
    const matches = [...concepts].flatMap((place, i) =>
      rows.flatMap((row, j) => {
        const share = transport.flow[i * rows.length + j] / (concepts.length * rows.length);
        return share === 0
          ? []
          : { from: keys[row], to: keys[this.used[place]], share, distance: costs[place * rows.length + j] };
      }),
    );
    return matches.sort((a, b) => a.distance - b.distance);
  }
}
