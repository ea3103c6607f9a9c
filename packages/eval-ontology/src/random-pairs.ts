import { InputError, systemOf, vectorAt } from '@medvec/sdk';
import type { Embedding, Random, Services } from '@medvec/sdk';
import { readPairs, readTypes, type PairFile, type Pairs, type Types } from '@medvec/sdk/ontologies';
import { cosine } from '@medvec/sdk/vectors';
import { remember } from '@medvec/sdk/unstable';
import { conceptsOf, queriesAmong, type Query } from './queries.js';

export interface TypedPairs {
  pairs: Pairs;
  types?: Types;
}

/** The rows that may stand in for one end of a pair. Equal pools are the same array. */
export type Pool = readonly number[];

/** Draws that may hit a known pair before a pool counts as having no others. */
const mostMisses = 1000;

export async function readTypedPairs(
  spec: PairFile & { types?: string },
  services: Pick<Services, 'tables' | 'log' | 'signal'>,
): Promise<TypedPairs> {
  const pairs = await readPairs(spec, services);
  if (spec.types === undefined) return { pairs };
  const types = await readTypes(
    { types: spec.types, system: typeof spec.system === 'string' ? spec.system : undefined },
    services,
  );
  if (![...conceptsOf(pairs)].some((key) => types.has(key))) {
    throw new InputError(`${spec.types} gives a type to none of the concepts in the pairs.`, {
      option: ['types'],
    });
  }
  return { pairs, types };
}

/** An embedding's known pairs, and random pairs to set them against. */
export class RandomPairs {
  readonly queries: Query[];
  private readonly types: TypedPairs['types'];
  private readonly targetsOf: Map<number, Set<number>>;
  private readonly pools = new Map<string, Pool>();

  constructor(
    private readonly embedding: Embedding,
    { pairs, types }: TypedPairs,
  ) {
    this.types = types;
    this.queries = queriesAmong(embedding.keys, pairs);
    this.targetsOf = new Map(this.queries.map(({ row, targets }) => [row, new Set(targets)]));
  }

  cosine(a: number, b: number): number {
    return cosine(vectorAt(this.embedding, a), vectorAt(this.embedding, b));
  }

  /** The concepts of the same types as a pair's two ends. */
  poolsFor(query: number, target: number): [Pool, Pool] {
    const { keys } = this.embedding;
    // Where both ends are of one system, as CUIs are, only its side of the list tells a drug from a disease.
    const isOneSystem = systemOf(keys[query]) === systemOf(keys[target]);
    return [
      this.poolFor(query, isOneSystem ? 'queries' : 'all'),
      this.poolFor(target, isOneSystem ? 'targets' : 'all'),
    ];
  }

  /** The cosines of `count` pairs of two concepts that are not known to be related. None if there are no such. */
  draw([first, second]: readonly Pool[], count: number, random: Random): number[] {
    const cosines: number[] = [];
    for (let misses = 0; cosines.length < count;) {
      const [a, b] = [first[random.below(first.length)], second[random.below(second.length)]];
      if (a !== b && !this.targetsOf.get(a)?.has(b) && !this.targetsOf.get(b)?.has(a))
        cosines.push(this.cosine(a, b));
      else if (cosines.length === 0 && ++misses === mostMisses) break;
    }
    return cosines;
  }

  private poolFor(row: number, side: 'queries' | 'targets' | 'all'): Pool {
    const { keys } = this.embedding;
    const types = this.types?.get(keys[row]);
    const system = systemOf(keys[row]);
    return remember(this.pools, JSON.stringify(types ? [types.toSorted()] : [system, side]), () => {
      const all = [...keys.keys()];
      if (types)
        return all.filter((other) => this.types!.get(keys[other])?.some((type) => types.includes(type)));
      const ends = this.queries.flatMap((query) => (side === 'queries' ? query.row : query.targets));
      return (side === 'all' ? all : [...new Set(ends)]).filter((other) => systemOf(keys[other]) === system);
    });
  }
}

export function noRandomPairs(): InputError {
  return new InputError(
    'Every pair of these types is a known one, so there are no random pairs to compare with.',
  );
}
