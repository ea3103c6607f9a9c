import type { Term } from '@medvec/sdk';
import type { Header } from '@medvec/sdk/tables';
import { remember, tally } from '@medvec/sdk/unstable';

type CodedColumns = Record<'concept' | 'name' | 'status' | 'also' | 'negated' | 'uncoded', string>;

/** In a table that `normalise` wrote, the columns of its answers. They come after any of the same names. */
export function codedColumns({ columns }: Header): CodedColumns | undefined {
  const all = columns.join(',').toLowerCase();
  const answers = [
    ...all.matchAll(/(?<=^|,)((?:normalised_)*)concept,\1name,\1(?:uncalibrated_)?probability(?=,|$)/g),
  ];
  const prefix = answers.at(-1)?.[1];
  if (prefix === undefined) return undefined;
  const fields = ['concept', 'name', 'status', 'also', 'negated', 'uncoded'];
  return Object.fromEntries(fields.map((field) => [field, prefix + field])) as CodedColumns;
}

/**
 * Whoever corrects a row's concept may leave the name of the wrong one beside it. So a name is believed only for
 * the concept that it most often stands beside, and only if no better source has either of them.
 */
export function believedNames(coded: readonly Term[], known: readonly Term[]): Term[] {
  if (coded.length === 0) return [];
  const taken = new Set(known.flatMap(({ concept, name }) => [concept, name]));
  const owners = new Map<string, string[]>();
  for (const { concept, name } of coded) remember(owners, name, () => []).push(concept);
  const claims = [...owners].flatMap(([name, concepts]) => {
    const [[concept, count], second] = [...tally(concepts)].sort((a, b) => b[1] - a[1]);
    return second?.[1] === count ? [] : [{ concept, name, count }];
  });
  return claims
    .sort((a, b) => b.count - a.count)
    .filter(({ concept, name }) => !taken.has(concept) && !taken.has(name) && taken.add(concept))
    .map(({ concept, name }) => ({ concept, name }));
}
