import { categoryOf, Hierarchy, parentOf } from '@medvec/codes';
import {
  compareText,
  indexKeys,
  InputError,
  listOf,
  vectorAt,
  type Candidate,
  type TextReader,
} from '@medvec/core';
import { cosine, type ConceptSpace, type Neighbour } from '@medvec/vectors';
import { CodeBook, type Match } from './code-book.js';

export interface Query {
  /** Concepts that belong, each with its descendants: keys, codes, prefixes (`250*`), ranges (`410-414`) or words of names. */
  seeds?: readonly string[];
  /** Someone's own words for a further seed, with the normaliser that reads them. */
  phrase?: string;
  normaliser?: Pick<TextReader, 'rank'> & Partial<Pick<TextReader, 'read'>>;
  /** Concepts to leave out and steer away from, given as seeds are. */
  avoid?: readonly string[];
  /** How many concepts of each code system to add. The default is 10, and 0 lists only the seeds. */
  k?: number;
  /** Leaves out the concepts whose cosine with the query is lower. */
  minSimilarity?: number;
  /** Adds only concepts of this code system, or of these. */
  system?: string | string[];
}

/** What tables of seeds say of each key: whether it belongs. It overrules whatever else would bring the key in. */
export type Review = ReadonlyMap<string, boolean>;

export type Reason = 'seed' | 'hierarchy' | 'name' | 'records';

export interface ExpandedConcept extends Neighbour {
  /** Whether the query itself asks for it. The others are proposals. */
  seed: boolean;
  reason: Reason;
  /** Distinct patients, where the vectors came with that number. */
  patients: number | null;
}

/** What is avoided is usually close to the seeds, so its full weight would leave little of them. */
const avoidance = 0.5;

const ownBooks = new WeakMap<ConceptSpace, CodeBook>();

/** The book of an embedding alone: its keys and labels, and the hierarchy that its codes' structure shows. */
export function codeBookOf(space: ConceptSpace): CodeBook {
  if (!ownBooks.has(space))
    ownBooks.set(space, new CodeBook(space, new Hierarchy((key) => listOf(parentOf(key))), new Map()));
  return ownBooks.get(space)!;
}

/** The seeds in the order of their codes, and then the concepts nearest to them, the nearest first. */
export async function expandQuery(
  space: ConceptSpace,
  query: Query,
  { book = codeBookOf(space), review = new Map() }: { book?: CodeBook; review?: Review } = {},
): Promise<ExpandedConcept[]> {
  const { k = 10, system, minSimilarity = -Infinity } = query;
  const match = (texts: readonly string[] = []) => texts.map((text) => matchOrExplain(text, book, space));
  const wanted = match([...(query.seeds ?? []), ...(await readPhrase(space, query))]);
  const { seeds, avoided } = settle(wanted, match(query.avoid), review, book);

  const rowOf = indexKeys(space.keys);
  const vectorOf = (key: string) => (rowOf.has(key) ? vectorAt(space, rowOf.get(key)!) : undefined);
  const [towards, away] = [seeds.keys(), avoided].map((keys) =>
    meanDirection([...keys].map(vectorOf), space),
  );
  if (k !== 0 && towards.every((value) => value === 0)) {
    throw new InputError(
      `The vector of ${[...seeds.keys()][0]}${seeds.size > 1 ? ', as of every seed,' : ''} is zero or missing, so nothing is near it.`,
    );
  }
  const direction = towards.map((value, column) => value - avoidance * away[column]);
  const isNew = (key: string) => !seeds.has(key) && !avoided.has(key);
  const proposed = k === 0 ? [] : space.nearest(direction, { k, system, where: isNew, by: 'system' });

  const reasonFor = reasonsBeside([...seeds.keys()], book, (key) => space.counts?.[rowOf.get(key)!] !== 0);
  const row = (key: string, similarity: number, seed: boolean): ExpandedConcept => ({
    key,
    label: book.names.of(key) ?? null,
    similarity,
    seed,
    reason: seeds.get(key) ?? reasonFor(key),
    patients: space.patients?.get(key) ?? null,
  });
  return [
    ...[...seeds.keys()]
      .sort(compareText)
      .map((key) => row(key, cosine(vectorOf(key) ?? [], direction), true)),
    ...proposed
      .filter(({ similarity }) => similarity >= minSimilarity)
      .sort((a, b) => b.similarity - a.similarity)
      .map(({ key, similarity }) => row(key, similarity, false)),
  ];
}

function matchOrExplain(text: string, book: CodeBook, space: ConceptSpace): Match {
  const match = book.match(text);
  if (match) return match;
  throw new InputError(
    `No concept has the code ${space.labels?.size ? 'or label ' : ''}"${text}". ` +
      (space.labels?.size ? '' : 'There are no labels to search. ') +
      `The keys look like ${space.keys.slice(0, 3).join(', ')}.`,
  );
}

/** What is in and what is out. A code named by itself overrules one that a pattern, a name or an ancestor brings. */
function settle(wanted: Match[], unwanted: Match[], review: Review, book: CodeBook) {
  const keysBy = (matches: Match[], ...ways: Match['by'][]) =>
    matches.flatMap(({ keys, by }) => (ways.includes(by) ? keys : []));
  const reviewed = (belongs: boolean) => [...review].flatMap(([key, own]) => (own === belongs ? key : []));
  const [named, namedAgainst] = [new Set(keysBy(wanted, 'code')), keysBy(unwanted, 'code')];
  const both = namedAgainst.find((key) => named.has(key));
  if (both) throw new InputError(`${both} is both a seed and a concept to avoid.`);

  const reasons = new Map<string, Reason>();
  const given = [...wanted.flatMap(({ keys }) => keys), ...reviewed(true)];
  for (const key of book.withDescendants(given)) reasons.set(key, 'hierarchy');
  for (const key of keysBy(wanted, 'name')) reasons.set(key, 'name');
  for (const key of keysBy(wanted, 'code', 'pattern')) if (book.has(key)) reasons.set(key, 'seed');
  for (const key of reviewed(true)) reasons.set(key, 'seed');

  const below = book.withDescendants(unwanted.flatMap(({ keys }) => keys)).filter((key) => !named.has(key));
  const avoided = new Set([...below, ...reviewed(false)]);
  const seeds = new Map([...reasons].filter(([key]) => !avoided.has(key)));
  if (seeds.size > 0) return { seeds, avoided };
  throw new InputError(
    given.length > 0 ? 'Every seed is avoided or rejected.' : 'Give at least one seed, or a phrase.',
  );
}

/** The plainest tie of a proposal to the seeds: a category or parent in common, a like name, or else just the records. */
function reasonsBeside(seeds: string[], book: CodeBook, isRecorded: (key: string) => boolean) {
  const familyOf = (key: string) => [key, ...listOf(categoryOf(key)), ...book.hierarchy.parentsOf(key)];
  const families = new Set(seeds.flatMap(familyOf));
  const isNamedAlike = book.names.likeAny(seeds);
  return (key: string): Reason => {
    if (familyOf(key).some((node) => families.has(node))) return 'hierarchy';
    if (isNamedAlike(key)) return 'name';
    if (isRecorded(key)) return 'records';
    // Its vector was made from the code book alone.
    return book.names.of(key) ? 'name' : 'hierarchy';
  };
}

/** The mean of the unit vectors, so that every concept weighs the same. Those with no direction are passed over. */
function meanDirection(vectors: (Float32Array | undefined)[], { dimensions }: ConceptSpace): Float64Array {
  const usable = vectors.filter((vector): vector is Float32Array => vector?.some(Boolean) ?? false);
  const mean = new Float64Array(dimensions);
  for (const vector of usable) {
    const length = Math.sqrt(vector.reduce((sum, value) => sum + value * value, 0));
    vector.forEach((value, column) => (mean[column] += value / length / usable.length));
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
