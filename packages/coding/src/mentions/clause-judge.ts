import type { Candidate, Language, Mention } from '@medvec/sdk';
import { remember, tokensOf, type Token, type Word, type Wordings } from '@medvec/sdk/unstable';
import { WordUsage } from './word-usage.js';
import { alike, synonym, unlike, WordLikeness } from './word-likeness.js';

/** A concept that a clause tells of, and the clause's own words that do so. */
export interface Reading {
  concept: string;
  probability: number;
  tokens: Token[];
  /** Those of `tokens` that say what is wrong, and not where. */
  telling: Token[];
  /** The clause has every word of the name, and no synonym stands in for one. */
  isLiteral: boolean;
  evidence: Evidence;
}

/**
 * The weights of a logistic regression, fitted to the tuning lines of the examinations in `annotation`. A model has a best
 * guess at any words at all, so its probability counts for less than whether the words of a name are there.
 */
const weights = {
  bias: 1.7,
  /** The log of the model's probability. */
  ranked: 0.9,
  /** The name's words that the clause lacks: one for a site, and any other. */
  lacksSite: -1.7,
  lacksWord: -2.5,
  /** How nearly the clause's words imply the one that it lacks, as "diabetes" does "mellitus". */
  implied: 0.6,
  /** The name's words for which it has only a synonym. */
  synonyms: -0.7,
  /** The clause's words that the name lacks, likewise. */
  extraSites: -0.3,
  extraWords: -0.1,
  /** Words of the name come from a heading or a neighbouring clause. */
  borrows: -1.1,
};

/** About half the F1 to be had, which is where a mention starts to raise it. */
const leastReading = 0.38;
/** Below this probability of the model's, not even a name's very words make a reading likely enough. */
const leastRanked = Math.exp((Math.log(leastReading / (1 - leastReading)) - weights.bias) / weights.ranked);
/** No reading is likelier than one that has the model's whole probability and a name's very words. */
export const mostReading = 1 / (1 + Math.exp(-weights.bias));
const leastImplied = 0.25;
/** Of the clause's words, between those of a name. */
const mostSkipped = 1;

type Evidence = Record<keyof typeof weights, number>;

const isContent = ({ word }: Token) => word.kind === 'content';

/** Judges a model's guesses at a clause, by how well the clause's words and those of a name account for each other. */
export class ClauseJudge {
  private readonly likeness: WordLikeness;
  private readonly ordinary: ReadonlySet<string>;
  private readonly generic: ReadonlySet<string>;
  private readonly usage: WordUsage;
  private readonly names = new Map<string, Word[][]>();

  constructor(
    private readonly wordings: Wordings,
    language: Language,
  ) {
    this.likeness = new WordLikeness(language);
    const meaningful = new Set(language.orderWords);
    this.ordinary = new Set(language.ordinaryWords?.filter((word) => !meaningful.has(word)));
    this.generic = new Set(language.genericWords);
    this.usage = new WordUsage(wordings);
  }

  /** Whether a word may say what is wrong. A clause that has none, such as "lower back", is not worth ranking. */
  isTelling({ stem, lower, form, kind }: Word): boolean {
    if (kind !== 'content' || this.ordinary.has(lower) || this.generic.has(form)) return false;
    return !this.usage.isSite(stem) && /^\p{L}{3}/u.test(lower);
  }

  /** @param own The clause's tokens. `wording` has these or some of them, and perhaps more. */
  read(own: readonly Token[], wording: string, candidates: readonly Candidate[]): Reading[] {
    const likely = candidates.filter(({ probability }) => probability >= leastRanked);
    if (likely.length === 0) return [];
    const words = this.wordsOf(wording);
    const tokenOf = words.map(({ lower }) => own.find(({ word }) => word.lower === lower));
    return likely.flatMap((candidate) =>
      this.namesOf(candidate.concept).flatMap((name) => {
        const { used, lacking, synonyms } = this.align(name, words);
        const tokens = own.filter((token) => used.some((place) => tokenOf[place] === token));
        const telling = tokens.filter(({ word }) => this.isTelling(word));
        if (lacking.length > 1 || telling.length === 0) return [];
        const said = telling.map(({ word }) => word);
        const implied = lacking.length > 0 ? this.usage.share(lacking[0], said) : 0;
        if (new Set(used).size === 1 && !standsAlone(said[0], name, implied, synonyms)) return [];
        const between = own.slice(own.indexOf(tokens[0]), own.indexOf(tokens.at(-1)!));
        const skipped = between.filter((token) => !tokens.includes(token) && words.includes(token.word));
        if (skipped.length > mostSkipped) return [];
        const extra = words.filter((_, place) => tokenOf[place] && !used.includes(place));
        const sites = (list: Word[]) => list.filter(({ stem }) => this.usage.isSite(stem)).length;
        const evidence = {
          bias: 1,
          ranked: Math.log(candidate.probability),
          lacksSite: sites(lacking),
          lacksWord: lacking.length - sites(lacking),
          implied,
          synonyms,
          extraSites: sites(extra),
          extraWords: extra.length - sites(extra),
          borrows: Number(used.some((place) => !tokenOf[place])),
        };
        return {
          concept: candidate.concept,
          probability: probabilityOf(evidence),
          tokens,
          telling,
          isLiteral: lacking.length + synonyms + evidence.borrows === 0,
          evidence,
        };
      }),
    );
  }

  /** The places of the words that stand for those of a name, and the name's words for which none does. */
  private align(name: Word[], words: Word[]) {
    const { likeness } = this;
    const used: number[] = [];
    const lacking: Word[] = [];
    let synonyms = 0;
    name.forEach((wanted, at) => {
      if (lacking.length > 1) return;
      let [closest, places] = [unlike, [] as number[]];
      for (let place = 0; place < words.length && closest < alike; place++) {
        const word = words[place];
        if (likeness.makeUp(word, words[place + 1], wanted)) [closest, places] = [alike, [place, place + 1]];
        else if (likeness.makeUp(wanted, name[at + 1], word) || likeness.makeUp(name[at - 1], wanted, word))
          [closest, places] = [alike, [place]];
        else {
          const own = likeness.of(wanted, word);
          if (own > closest) [closest, places] = [own, [place]];
        }
      }
      if (closest === unlike) lacking.push(wanted);
      synonyms += Number(closest === synonym);
      used.push(...places);
    });
    return { used, lacking, synonyms };
  }

  private namesOf(concept: string): Word[][] {
    return remember(this.names, concept, () => {
      const { names = [], examples = [] } = this.wordings.get(concept) ?? {};
      // An acronym is found as it is written, or not at all.
      const spelt = names
        .filter((name) => /\p{Ll}|\s|.{7}/u.test(name))
        .map((name) => (/\p{Ll}/u.test(name) || !/\p{L}{6}/u.test(name) ? name : name.toLowerCase()));
      return [...spelt, ...examples.map(([phrase]) => phrase)].map((name) => this.wordsOf(name));
    });
  }

  private wordsOf(text: string): Word[] {
    return tokensOf(text).flatMap((token) =>
      isContent(token) && !this.ordinary.has(token.word.lower) ? token.word : [],
    );
  }
}

/**
 * One word is a finding only as another form of a name, as "dizzy" is, or if it all but implies the rest of one. The
 * "order" of a test is no form of "Ordering".
 */
function standsAlone(word: Word, name: Word[], implied: number, synonyms: number): boolean {
  if (synonyms > 0) return false;
  if (name.length > 1) return implied >= leastImplied && name.some(({ form }) => form === word.form);
  return !(name[0].form.endsWith('ing') && name[0].stem === word.stem && !word.lower.endsWith('s'));
}

function probabilityOf(evidence: Evidence): number {
  let sum = 0;
  for (const kind of Object.keys(weights) as (keyof Evidence)[]) sum += weights[kind] * evidence[kind];
  return 1 / (1 + Math.exp(-sum));
}

/**
 * The likeliest readings of a clause that rest on different words. One that shares words with a name must hold all of
 * it and say more in so many words, as "syndactyly of toes 2 and 3" does, and then replaces it.
 */
export function settle(readings: Reading[], names: Mention[]) {
  const kept: { reading: Reading; replaces: Mention[] }[] = [];
  const concepts = new Set(names.map(({ concept }) => concept));
  const taken = new Set<Token>();
  const likely = readings.filter(({ probability }) => probability >= leastReading);
  for (const reading of likely.sort((a, b) => b.probability - a.probability)) {
    const { concept, tokens, telling } = reading;
    if (concepts.has(concept) || telling.some((token) => taken.has(token))) continue;
    const isIn = ({ start, end }: Mention, token: Token) => start <= token.start && token.end <= end;
    const replaces = names.filter((name) => telling.some((token) => isIn(name, token)));
    const holds = ({ start, end }: Mention) =>
      tokens.some((token) => token.start === start) && tokens.some((token) => token.end === end);
    const saysMore = tokens.some((token) => !replaces.some((name) => isIn(name, token)));
    if (!saysMore || !replaces.every(holds)) continue;
    if (replaces.length > 0 && !(reading.isLiteral && reading.probability >= 0.5)) continue;
    concepts.add(concept);
    for (const token of telling) taken.add(token);
    kept.push({ reading, replaces });
  }
  return kept;
}
