import type { CodePattern } from '@medvec/codes';
import { countOf, InputError, message, type Log } from '@medvec/core';
import type { CodeBook, Match } from './code-book.js';
import { otherWordings } from './other-wordings.js';
import type { Review } from './read-review.js';

export type SeedReason = 'seed' | 'hierarchy' | 'name';

export interface ChosenSeeds {
  /** The codes that belong and can be listed, each with the reason. */
  seeds: Map<string, SeedReason>;
  /** The codes that were avoided or rejected. */
  avoided: Set<string>;
  /** What was given as a category, prefix or range. It also decides the codes that no list can show. */
  included: CodePattern[];
  excluded: CodePattern[];
}

/** What is in and what is out. A code named by itself overrules one that a pattern, a name or an ancestor brings. */
export function chooseSeeds(
  book: CodeBook,
  query: { seeds?: readonly string[]; avoid?: readonly string[] },
  review: Review,
  log?: Log,
): ChosenSeeds & { wordings: string[] } {
  const [wanted, unwanted] = [query.seeds, query.avoid].map((texts = []) =>
    texts.map((text) => ({ text, ...(book.match(text) ?? refuse(text, book)) })),
  );
  // These are proposed instead, as other wordings.
  for (const match of wanted.filter(({ by }) => by === 'name')) {
    const doubtful = new Set(book.names.scattering(match.text));
    match.keys = match.keys.filter((key) => !doubtful.has(key));
    if (doubtful.size > 0)
      log?.info(
        `The words of "${match.text}" stand apart in ${countOf(doubtful.size, 'name')}, left out of the seeds.`,
      );
  }
  const keysBy = (matches: Match[], ...ways: Match['by'][]) =>
    matches.flatMap(({ keys, by }) => (ways.includes(by) ? keys : []));
  const reviewed = (belongs: boolean) =>
    [...review.belongs].flatMap(([key, own]) => (own === belongs ? key : []));
  const [named, namedAgainst] = [new Set(keysBy(wanted, 'code')), keysBy(unwanted, 'code')];
  const both = namedAgainst.find((key) => named.has(key));
  if (both) throw new InputError(`${both} is both a seed and a concept to avoid.`);

  const reasons = new Map<string, SeedReason>();
  const given = [...wanted.flatMap(({ keys }) => keys), ...reviewed(true)];
  for (const key of book.withDescendants(given)) reasons.set(key, 'hierarchy');
  for (const key of keysBy(wanted, 'name')) reasons.set(key, 'name');
  for (const key of keysBy(wanted, 'code', 'pattern')) if (book.has(key)) reasons.set(key, 'seed');
  for (const key of reviewed(true)) reasons.set(key, 'seed');

  const isAbsent = ({ keys }: Match) => book.withDescendants(keys).length === 0;
  const absent = wanted.filter(isAbsent);
  if (reasons.size === 0 && absent.length > 0) refuse(absent[0].text, book);
  for (const key of keysBy(absent, 'code')) reasons.set(key, 'seed');
  for (const { text } of absent)
    log?.warn(message`No known concept fits the seed "${text}". The list keeps it.`);
  for (const { text } of unwanted.filter(isAbsent))
    log?.warn(message`No known concept fits "${text}", which is to be avoided. The list keeps it out.`);

  const below = book.withDescendants(unwanted.flatMap(({ keys }) => keys)).filter((key) => !named.has(key));
  const avoided = new Set([...below, ...namedAgainst.filter((key) => reasons.has(key)), ...reviewed(false)]);
  const seeds = new Map([...reasons].filter(([key]) => !avoided.has(key)));
  if (seeds.size === 0) {
    throw new InputError(
      reasons.size > 0 ? 'Every seed is avoided or rejected.' : 'Give at least one seed, or a phrase.',
    );
  }

  const patternsOf = (matches: Match[], belongs: boolean) => {
    const patterns = [
      ...matches.flatMap(({ pattern }) => pattern ?? []),
      ...review.patterns.flatMap((own) => (own.belongs === belongs ? own.pattern : [])),
    ];
    return [...new Map(patterns.map((pattern) => [pattern.text, pattern])).values()];
  };
  const excluded = patternsOf(unwanted, false);
  const included = patternsOf(wanted, true).filter(({ text }) => !excluded.some((own) => own.text === text));
  const wordings = wanted.flatMap(({ text, pattern }) => (pattern ? [] : text));
  return { seeds, avoided, included, excluded, wordings };
}

function refuse(text: string, book: CodeBook): never {
  const { labels, finder } = book;
  const alike = /\p{L}{3}/u.test(text)
    ? otherWordings(text, book).flatMap((key) => labels.get(key) ?? [])
    : [];
  throw new InputError(
    `No concept has the code ${labels.size ? 'or label ' : ''}"${text}". ` +
      (labels.size ? '' : 'There are no labels to search. ') +
      (alike.length > 0
        ? `The labels say it otherwise, as in "${alike[0]}".`
        : `The keys look like ${finder.keys.slice(0, 3).join(', ')}.`),
  );
}
