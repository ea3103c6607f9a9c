import { InputError, type Candidate, type TextReader } from '@medvec/core';
import type { ConceptSpace, Neighbour } from '@medvec/vectors';

export interface Query {
  /** Concepts that belong: keys, codes or words of a label. */
  seeds?: readonly string[];
  /** Someone's own words for a further seed, with the normaliser that reads them. */
  phrase?: string;
  normaliser?: Pick<TextReader, 'rank'> & Partial<Pick<TextReader, 'read'>>;
  /** Concepts to steer away from. */
  avoid?: readonly string[];
  /** How many concepts of each code system to add. The default is 10. */
  k?: number;
  /** Leaves out the concepts whose cosine with the query is lower. */
  minSimilarity?: number;
  /** Only concepts of this code system, or of these. */
  system?: string | string[];
}

export interface ExpandedConcept extends Neighbour {
  seed: boolean;
}

/** What is avoided is usually close to the seeds, so its full weight would leave little of them. */
const avoidance = 0.5;

/** The seeds, and then the concepts nearest to them, the nearest first. */
export async function expandQuery(space: ConceptSpace, query: Query): Promise<ExpandedConcept[]> {
  const keysOf = (concepts: readonly string[] = []) => [
    ...new Set(concepts.map((concept) => space.find(concept))),
  ];
  const seeds = keysOf([...(query.seeds ?? []), ...(await readPhrase(space, query))]);
  const avoided = keysOf(query.avoid);
  if (seeds.length === 0) throw new InputError('Give at least one seed, or a phrase.');
  const both = seeds.find((key) => avoided.includes(key));
  if (both) throw new InputError(`${both} is both a seed and a concept to avoid.`);

  const [towards, away] = [meanDirection(space, seeds), meanDirection(space, avoided)];
  const direction = towards.map((value, column) => value - avoidance * away[column]);
  const given = new Set([...seeds, ...avoided]);
  const own = space.nearest(direction, { k: seeds.length, where: (key) => seeds.includes(key) });
  const related = space.nearest(direction, {
    k: query.k,
    system: query.system,
    where: (key) => !given.has(key),
    by: 'system',
  });
  return [
    ...own.map((concept) => ({ ...concept, seed: true })),
    ...related
      .filter(({ similarity }) => similarity >= (query.minSimilarity ?? -Infinity))
      .map(({ key, label, similarity }) => ({ key, label, similarity, seed: false }))
      .sort((a, b) => b.similarity - a.similarity),
  ];
}

/** The mean of the unit vectors, so that every concept weighs the same. */
function meanDirection(space: ConceptSpace, keys: readonly string[]): Float64Array {
  const mean = new Float64Array(space.dimensions);
  for (const key of keys) {
    const vector = space.vector(key);
    const length = Math.sqrt(vector.reduce((sum, value) => sum + value * value, 0));
    if (length === 0) throw new InputError(`The vector of ${key} is zero, so nothing is near it.`);
    vector.forEach((value, column) => (mean[column] += value / length / keys.length));
  }
  return mean;
}

/** Only the likeliest concept will do: a runner-up that happens to have a vector may mean something else. */
async function readPhrase(space: ConceptSpace, { phrase, normaliser }: Query): Promise<string[]> {
  if (phrase === undefined) return [];
  if (!normaliser) throw new InputError('A phrase needs a normaliser to read it.');
  const [reading] = (await normaliser.read?.([phrase], 1)) ?? [];
  const meant = reading ? (reading.findings ?? reading.candidates) : (await normaliser.rank([phrase], 1))[0];
  if (meant.length > 0) return meant.map((candidate) => keyFor(space, phrase, candidate));
  const denied = reading?.negated.map(({ name }) => name).join(' and ');
  throw new InputError(
    denied
      ? `"${phrase}" denies ${denied}, and so gives no seed.`
      : `The normaliser has no concept for "${phrase}".`,
  );
}

function keyFor(space: ConceptSpace, phrase: string, best: Candidate): string {
  const keys = space.keysForCode(best.concept);
  if (keys.length === 1) return keys[0];
  throw new InputError(
    `The normaliser reads "${phrase}" as ${best.concept} (${best.name}), which ` +
      (keys.length > 1
        ? `could be ${keys.join(' or ')}. Give one of them as a seed.`
        : `has no vector. The keys look like ${space.keys.slice(0, 3).join(', ')}.`),
  );
}
