import { bareCode, canonicalKey, Hierarchy, parentOf, systemOf } from '@medvec/codes';
import { compareText, countOf, InputError, listOf, message, remember, type Log } from '@medvec/core';
import type { GemPair } from '@medvec/ontologies';
import { chooseSeeds } from './choose-seeds.js';
import { CodeBook } from './code-book.js';
import { noteOrigin } from './list-origin.js';
import type { Review } from './read-review.js';

export interface CarriedCode {
  key: string;
  label: string | null;
  /** Whether both directions confirm it, or a reviewer has accepted it. The others are for review. */
  seed: boolean;
  /**
   * `forward`: a listed code leads to it, but it leads back to none. `backward`: it leads back to a listed code, but
   * none leads to it. `category`: every code below it is in the draft. `review`: only a reviewer brought it in.
   */
  link: 'both' | 'forward' | 'backward' | 'category' | 'review';
  /** The link in words, with the codes concerned. */
  reason: string;
}

const structure = new Hierarchy((key) => listOf(parentOf(key)));

/** The codes that a list to be carried may have. */
export function bookOfGems(
  { from, forwards, backwards }: GemPair,
  labels: ReadonlyMap<string, string>,
): CodeBook {
  const keys = new Set(codesOf(forwards, backwards));
  // A heading that had a name would count as a code that the GEM lacks.
  return new CodeBook({
    keys,
    labels: new Map([...labels].filter(([key]) => systemOf(key) === from && keys.has(key))),
  });
}

/** Drafts a list in the other revision from the GEM both ways. What `review` says of that revision's codes stands. */
export function carryList(
  gems: GemPair,
  query: { seeds?: readonly string[]; avoid?: readonly string[] },
  {
    book,
    review,
    labels,
    log,
  }: { book: CodeBook; review: Review; labels: ReadonlyMap<string, string>; log: Log },
): CarriedCode[] {
  const { seeds, avoided } = chooseSeeds(book, query, review, log);
  const ofSystem = (keys: Iterable<string>, system: string) =>
    new Set([...keys].filter((key) => systemOf(key) === system));
  const [listed, accepted, rejected] = [
    ofSystem(seeds.keys(), gems.from),
    ofSystem(seeds.keys(), gems.to),
    ofSystem(avoided, gems.to),
  ];
  const draft = linkedCodes(gems, listed);
  warnOfLosses(gems, [...seeds.keys()], log);

  const isUnder = (keys: ReadonlySet<string>, key: string) =>
    [key, ...structure.ancestorsOf(key)].some((own) => keys.has(own));
  for (const key of accepted) remember(draft, key, () => ({ link: 'review', reason: 'from the review' }));
  const isOut = (key: string) => !accepted.has(key) && isUnder(rejected, key);
  const belongs = (key: string) => isUnder(accepted, key) || draft.get(key)!.link === 'both';
  const rows = [...draft].flatMap(([key, link]) => (isOut(key) ? [] : { key, seed: belongs(key), ...link }));
  const byKey = new Map(rows.map((row) => [row.key, row]));
  for (const [key, below] of wholeCategories(codesOf(gems.backwards, gems.forwards), byKey)) {
    const seed = isUnder(accepted, key) || below.every((code) => byKey.get(code)!.seed);
    if (!isOut(key)) byKey.set(key, { key, seed, link: 'category', reason: 'every code below it is listed' });
  }
  if (byKey.size === 0) throw new InputError(`No code of the list has a counterpart in ${gems.to}.`);

  const carried = [...byKey.values()]
    .sort((a, b) => compareText(a.key, b.key))
    .map((row): CarriedCode => ({ ...row, label: labels.get(row.key) ?? null }));
  noteOrigin(carried, {
    seeds: new Map(carried.flatMap(({ key, seed }) => (seed ? [[key, 'seed']] : []))),
    avoided: rejected,
    included: [],
    excluded: [],
    accepted: ofSystem(review.accepted, gems.to),
    labels,
    keepsProposals: false,
  });
  return carried;
}

/** All the codes of one revision that the GEMs have: those that lead somewhere, and those that something leads to. */
function codesOf(own: GemPair['forwards'], other: GemPair['forwards']): string[] {
  return [...new Set([...own.keys(), ...[...other.values()].flat()])];
}

function linkedCodes({ forwards, backwards }: GemPair, listed: ReadonlySet<string>) {
  const leadingTo = new Map<string, string[]>();
  for (const key of listed)
    for (const target of forwards.get(key) ?? []) remember(leadingTo, target, () => []).push(key);

  const draft = new Map<string, Pick<CarriedCode, 'link' | 'reason'>>();
  for (const key of new Set([...leadingTo.keys(), ...backwards.keys()])) {
    const [sources, back = []] = [leadingTo.get(key), backwards.get(key)];
    const leadsBack = back.some((code) => listed.has(code));
    if (sources && leadsBack) draft.set(key, { link: 'both', reason: `both ways: ${some(sources)}` });
    else if (leadsBack) draft.set(key, { link: 'backward', reason: `backward only: to ${some(back)}` });
    else if (sources)
      draft.set(key, {
        link: 'forward',
        reason: `forward only: from ${some(sources)}; back to ${some(back) || 'nothing'}`,
      });
  }
  return draft;
}

/** The highest codes below which all is drafted. They select codes that were cut short, or are newer than the GEM. */
function wholeCategories(
  codes: readonly string[],
  drafted: ReadonlyMap<string, unknown>,
): [string, string[]][] {
  const below = new Map<string, string[]>();
  for (const key of codes)
    for (const above of structure.ancestorsOf(key)) remember(below, above, () => []).push(key);
  const isWhole = (key: string) =>
    below.get(key)!.every((code) => drafted.has(code)) && !/\.\w*X$/.test(key) && canonicalKey(key) === key;
  return [...below].filter(([key]) => isWhole(key) && !structure.ancestorsOf(key).some(isWhole));
}

function warnOfLosses({ from, to, forwards, backwards }: GemPair, keys: readonly string[], log: Log): void {
  const linked = new Set(codesOf(forwards, backwards));
  const lost = keys.filter((key) => systemOf(key) === from && !linked.has(key));
  if (lost.length > 0) log.warn(message`Neither GEM has a counterpart for ${some(lost, 20)}.`);
  const others = keys.filter((key) => ![from, to].includes(systemOf(key)));
  if (others.length > 0)
    log.warn(
      message`Only ${from} is carried, which leaves out ${countOf(others.length, 'concept')}, such as ${others[0]}.`,
    );
}

function some(keys: readonly string[], most = 4): string {
  const codes = keys.slice(0, most).map(bareCode);
  return codes.join(', ') + (keys.length > most ? ` and ${keys.length - most} more` : '');
}
