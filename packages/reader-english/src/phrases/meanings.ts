import { remember, tokensOf, wordOf, type Token, type Word, type Wordings } from '@medvec/sdk/unstable';
import type { Rules } from '../rules.js';

/** What a wording is about, and what it says of that. */
export interface Meaning {
  /** The stems of its words, less those that are fillers or that say which of the below holds. */
  topic: ReadonlySet<string>;
  /** It says that something is missing or failing: "loss of appetite", "can't sleep". */
  lacks: boolean;
  /** 1 for up, −1 for down, and 0 for neither or both. */
  direction: number;
  /** All its words, by which two wordings are the same. */
  key: string;
}

export type KnownMeaning = Meaning & { isName: boolean };

const prefixed = /^(?:(hyper|tachy)|hypo|brady)(.{5,})/;

export const isFiller = (rules: Rules, word: Word) =>
  word.kind !== 'content' || rules.fillers.has(word.lower);

export function directionAt(rules: Rules, tokens: readonly Token[], at: number): number {
  const { lower } = tokens[at].word;
  const prefix = prefixed.exec(lower);
  if (prefix) return prefix[1] ? 1 : -1;
  const direction = Number(rules.up.has(lower)) - Number(rules.down.has(lower));
  if (direction === 0 || !/^(up|down|low|lower)$/.test(lower)) return direction;
  if (rules.places.has(tokens[at + 1]?.word.lower)) return 0;
  const before = tokens[at - 1]?.word.lower ?? '';
  const endsMeasure =
    at === tokens.length - 1 && !/^(thr[oe]w|w[ao]k|st(an|oo)d|s[ia]t|g[eo]t|l[ai]|.*(ing|ed)$)/.test(before);
  return lower[0] === 'l' || rules.changeVerbs.has(before) || endsMeasure ? direction : 0;
}

export function meaningOf(rules: Rules, tokens: readonly Token[]): Meaning {
  const topic = new Set<string>();
  const directions = new Set<number>();
  let lacks = false;
  tokens.forEach(({ word }, at) => {
    if (isFiller(rules, word)) return;
    const direction = directionAt(rules, tokens, at);
    const [, lacking] = /^(...+)less(ness)?$/.exec(word.lower) ?? [];
    const measure = prefixed.exec(word.lower)?.[2];
    if (direction !== 0) directions.add(direction);
    lacks ||= rules.lackStems.has(word.stem) || lacking !== undefined || (direction < 0 && !measure);
    if (lacking ?? measure) topic.add(wordOf(lacking ?? measure).stem);
    else if (direction === 0 && !rules.lackStems.has(word.stem)) topic.add(word.stem);
  });
  const key = tokens.flatMap(({ word }) => (word.kind === 'mark' ? [] : [word.form])).join(' ');
  return { topic, lacks, direction: directions.size === 1 ? [...directions][0] : 0, key };
}

export function overlaps(a: Meaning, b: Meaning): boolean {
  for (const stem of a.topic) if (b.topic.has(stem)) return true;
  return false;
}

/** Whether all of the part's topic is in the whole's. */
export function holds(whole: Meaning, part: Meaning): boolean {
  for (const stem of part.topic) if (!whole.topic.has(stem)) return false;
  return part.topic.size > 0;
}

export const isAbout = (a: Meaning, b: Meaning) => holds(a, b) && holds(b, a);

/** The meanings of each concept's names and examples, worked out when first wanted. */
export class KnownMeanings {
  private readonly known = new Map<string, KnownMeaning[]>();
  /** The stems of the single words that the thesaurus or the abbreviations know. */
  readonly synonyms: ReadonlySet<string>;
  private readonly modifiers: ReadonlySet<string>;

  constructor(
    readonly rules: Rules,
    private readonly wordings: Wordings,
  ) {
    const { synonyms = [], abbreviations = {} } = rules.language;
    const words = [...synonyms.flat(), ...Object.keys(abbreviations)].filter((entry) => !/[- ]/.test(entry));
    this.synonyms = new Set(words.map((word) => wordOf(word).stem));
    this.modifiers = new Set([...rules.modifiers].map((word) => wordOf(word).stem));
  }

  /** Whether every word of a topic is a modifier, or is in some wording of these concepts. */
  accountFor(candidates: readonly { concept: string; name: string }[], { topic }: Meaning): boolean {
    const known = candidates.flatMap((candidate) => this.of(candidate));
    return [...topic].every((stem) => this.modifiers.has(stem) || known.some((own) => own.topic.has(stem)));
  }

  of({ concept, name }: { concept: string; name: string }): KnownMeaning[] {
    return remember(this.known, concept, () => {
      const { names, examples } = this.wordings.get(concept) ?? { names: [name], examples: [] };
      return [
        ...names.map((text) => ({ ...meaningOf(this.rules, tokensOf(text)), isName: true })),
        ...examples.map(([text]) => ({ ...meaningOf(this.rules, tokensOf(text)), isName: false })),
      ];
    });
  }
}
