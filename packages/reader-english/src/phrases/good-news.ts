import type { Candidate } from '@medvec/sdk';
import type { Token } from '@medvec/sdk/unstable';
import type { Rules } from '../rules.js';
import { holds, isAbout, isFiller, meaningOf, type KnownMeanings, type Meaning } from './meanings.js';

/** Words that speak well of something, and where they stand. */
export interface Praise {
  /** "Cured my migraine", "more energy", "great energy", "sleeping well". */
  kind: 'cure' | 'more' | 'before' | 'after';
  subject: Meaning;
  /** The last word. */
  word?: string;
}

/** After one of these, a word such as "normal" or "well" only compares or adds: "more than normal". */
const comparing = /^(than|as|above|below|like|if|when|until)$/;

export function praiseIn(rules: Rules, all: readonly Token[]): Praise | undefined {
  const isRelief = (word: string) => rules.cures.has(word) || word === 'relief';
  const isPraise = ({ word: { lower } }: Token) =>
    rules.praises.has(lower) || isRelief(lower) || lower === 'more';
  if (!all.some(isPraise)) return undefined;
  const end = all.findIndex(
    ({ word }, at) => /^(again|now|than)$/.test(word.lower) && at > 0 && all.slice(0, at).some(isPraise),
  );
  const said = end < 0 ? all : all.slice(0, end);
  const tokens = said.filter(({ word }) => !isFiller(rules, word));
  const [first, last] = [tokens[0].word.lower, tokens.at(-1)!.word.lower];
  if (isRelief(first) && tokens.length > 1)
    return { kind: 'cure', subject: meaningOf(rules, tokens.slice(1)) };
  const subject = meaningOf(
    rules,
    said.filter((token) => !isPraise(token)),
  );
  if (subject.lacks || subject.direction !== 0 || said.some(({ word }) => comparing.test(word.lower)))
    return undefined;
  if (rules.praises.has(last) || isRelief(last))
    return { kind: 'after', subject, word: tokens.at(-1)!.word.text };
  return isPraise(tokens[0]) ? { kind: first === 'more' ? 'more' : 'before', subject } : undefined;
}

/** "Great energy" is good news and "great pain" is not, so the wordings of the model's best concept decide. */
export function isGoodNews(
  praise: Praise | undefined,
  best: Candidate | undefined,
  meanings: KnownMeanings,
): boolean {
  if (!praise || !best) return false;
  const { kind, subject } = praise;
  if (kind === 'cure') return true;
  const known = meanings.of(best);
  if (known.some((own) => own.isName && !own.lacks && own.direction === 0 && holds(subject, own)))
    return false;
  const same = known.filter((own) => isAbout(own, subject));
  const isFaculty = same.every(({ lacks, direction }) => lacks || (direction !== 0 && kind !== 'more'));
  if (kind !== 'after') return same.length > 0 && isFaculty;
  // "The headache is better" still tells of a headache.
  return known[0].lacks || isFaculty;
}
