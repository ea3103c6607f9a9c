import { categoryOf, systemOf } from '@medvec/codes';
import { compareText, indexKeys, InputError, listOf, remember, vectorAt } from '@medvec/core';
import type { Candidate, Log, TextReader } from '@medvec/core';
import { setLength } from '@medvec/numerics';
import { cosine, type ConceptSpace, type Neighbour } from '@medvec/vectors';
import { chooseSeeds, type SeedReason } from './choose-seeds.js';
import { CodeBook } from './code-book.js';
import { noteOrigin } from './list-origin.js';
import { likeAny } from './names.js';
import { otherWordings } from './other-wordings.js';
import { noReview, type Review } from './read-review.js';

export interface Query {
  /** Concepts that belong, each with its descendants: codes, prefixes (`250*`), ranges (`410-414`), wildcards (`250.x0`) or words. */
  seeds?: readonly string[];
  /** Someone's own words for a further seed, with the normaliser that reads them. */
  phrase?: string;
  normaliser?: Pick<TextReader, 'rank'> & Partial<Pick<TextReader, 'read'>>;
  /** Concepts to leave out and steer away from, given as seeds are. */
  avoid?: readonly string[];
  /**
   * How many concepts of each code system to propose; 0 lists only the seeds. Left out, 10 are proposed for review,
   * and SQL and value sets hold none of them.
   */
  k?: number;
  /** Leaves out the concepts whose cosine with the query is lower. */
  minSimilarity?: number;
  /** Adds only concepts of this code system, or of these. */
  system?: string | string[];
}

export type Reason = SeedReason | 'records';

export interface ExpandedConcept extends Omit<Neighbour, 'patients'> {
  /** Whether the query itself asks for it. The others are proposals. */
  seed: boolean;
  reason: Reason;
  /** Distinct patients: in the records if those were given, or else as the vectors came with them. */
  patients: number | null;
  /** With records, those of its patients whom no row above has. */
  adds?: number;
}

/** What is avoided is usually close to the seeds, so its full weight would leave little of them. */
const avoidance = 0.5;

const ownBooks = new WeakMap<ConceptSpace, CodeBook>();

/** The book of an embedding alone: its keys and labels, and the hierarchy that its codes' structure shows. */
function codeBookOf(space: ConceptSpace): CodeBook {
  if (!ownBooks.has(space)) ownBooks.set(space, new CodeBook(space));
  return ownBooks.get(space)!;
}

/** The seeds in the order of their codes, and then the concepts nearest to them, the nearest first. */
export async function expandQuery(
  space: ConceptSpace,
  query: Query,
  { book = codeBookOf(space), review = noReview, log }: { book?: CodeBook; review?: Review; log?: Log } = {},
): Promise<ExpandedConcept[]> {
  const { k = 10, system, minSimilarity = -Infinity } = query;
  const texts = [...(query.seeds ?? []), ...(await readPhrase(space, query))];
  const chosen = chooseSeeds(book, { seeds: texts, avoid: query.avoid }, review, log);
  const { seeds, avoided } = chosen;

  const rowOf = indexKeys(space.keys);
  const vectorOf = (key: string) => (rowOf.has(key) ? vectorAt(space, rowOf.get(key)!) : undefined);
  const [towards, away] = [seeds.keys(), avoided].map((keys) =>
    meanDirection([...keys].map(vectorOf), space),
  );
  const hasEvidence = towards.some(Boolean);
  if (k !== 0 && !hasEvidence)
    log?.warn(
      'The seeds have too little evidence to have neighbours: their vectors are zero or missing. Only names can propose more.',
    );
  const direction = towards.map((value, column) => value - avoidance * away[column]);
  const similarityOf = (key: string) => cosine(vectorOf(key) ?? [], direction);
  const systems = listOf(system).map((name) => book.finder.systemNamed(name));
  const isNew = (key: string) => !seeds.has(key) && !avoided.has(key);
  const nearest =
    k !== 0 && hasEvidence ? space.nearest(direction, { k, system, where: isNew, by: 'system' }) : [];
  const reworded = (k === 0 ? [] : chosen.wordings.flatMap((text) => otherWordings(text, book)))
    .filter((key) => isNew(key) && (systems.length === 0 || systems.includes(systemOf(key))))
    .map((key) => ({ key, similarity: similarityOf(key) }))
    .sort((a, b) => b.similarity - a.similarity);
  const proposed = firstOfEachSystem(
    [...reworded, ...nearest].filter(({ similarity }) => similarity >= minSimilarity),
    k,
  );

  const isReworded = new Set(reworded.map(({ key }) => key));
  const reasonFor = reasonsBeside([...seeds.keys()], book, (key) => space.counts?.[rowOf.get(key)!] !== 0);
  const row = (key: string, seed: boolean): ExpandedConcept => ({
    key,
    label: book.labels.get(key) ?? null,
    similarity: similarityOf(key),
    seed,
    reason: seeds.get(key) ?? (isReworded.has(key) ? 'name' : reasonFor(key)),
    patients: space.patients?.get(key) ?? null,
  });
  const rows = [
    ...[...seeds.keys()].sort(compareText).map((key) => row(key, true)),
    ...proposed.map((key) => row(key, false)).sort((a, b) => b.similarity - a.similarity),
  ];
  const labels = new Map(
    [...avoided].flatMap((key) => (book.labels.has(key) ? [[key, book.labels.get(key)!]] : [])),
  );
  noteOrigin(rows, { ...chosen, accepted: review.accepted, labels, keepsProposals: query.k !== undefined });
  return rows;
}

function firstOfEachSystem(candidates: readonly { key: string }[], k: number): string[] {
  const bySystem = new Map<string, Set<string>>();
  for (const { key } of candidates) {
    const own = remember(bySystem, systemOf(key), () => new Set());
    if (own.size < k) own.add(key);
  }
  return [...bySystem.values()].flatMap((own) => [...own]);
}

/** The plainest tie of a proposal to the seeds: a category or parent in common, a like name, or else just the records. */
function reasonsBeside(seeds: string[], book: CodeBook, isRecorded: (key: string) => boolean) {
  const familyOf = (key: string) => [key, ...listOf(categoryOf(key)), ...book.hierarchy.parentsOf(key)];
  const families = new Set(seeds.flatMap(familyOf));
  const isNamedAlike = likeAny(seeds, book.names);
  return (key: string): Reason => {
    if (familyOf(key).some((node) => families.has(node))) return 'hierarchy';
    if (isNamedAlike(key)) return 'name';
    if (isRecorded(key)) return 'records';
    // Its vector was made from the code book alone.
    return book.labels.has(key) ? 'name' : 'hierarchy';
  };
}

/** The mean of the unit vectors, so that every concept weighs the same. Those with no direction are passed over. */
function meanDirection(vectors: (Float32Array | undefined)[], { dimensions }: ConceptSpace): Float64Array {
  const usable = vectors.filter((vector): vector is Float32Array => vector?.some(Boolean) ?? false);
  const mean = new Float64Array(dimensions);
  for (const vector of usable) {
    const direction = vector.slice();
    setLength(direction, 1);
    direction.forEach((value, column) => (mean[column] += value / usable.length));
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
