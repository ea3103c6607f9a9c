import { remember } from '@medvec/sdk';
import { tokensOf, wordOf, wordSet, type Token, type Word } from '@medvec/sdk/text';
import type { Wordings } from '../mentions/wordings.js';

/** What a wording is about, and what it says of that. */
export interface Sense {
  /** The stems of its words, less those that are idle or that say which of the below holds. */
  topic: ReadonlySet<string>;
  /** It says that something is missing or failing: "loss of appetite", "can't sleep". */
  lacks: boolean;
  /** 1 for up, −1 for down, and 0 for neither or both. */
  direction: number;
  /** All its words, by which two wordings are the same. */
  key: string;
}

export type KnownSense = Sense & { isName: boolean };

const stems = (words: string) => new Set([...wordSet(words)].map((word) => wordOf(word).stem));

const idle =
  wordSet(`a an any some i im ive me he she we they you it this that there am is are was were be been being
  have has had having do does did can could will would get got getting go goes going gone went feel feels feeling
  felt at all to for with and or as so very really just even still also much too pt patient patients seem seems
  experience experienced report reports reported noticed signs sign evidence history complaints finding yes`);
const lack =
  stems(`no not never none nil without non cannot cant couldnt wont wouldnt dont doesnt didnt havent hasnt
  isnt wasnt unable inability incapacity lack loss lose lost absent absence zero little poor difficult difficulty trouble
  problem issue hard impaired impairment disturbed disturbance failure inadequate insufficient short disability deprivation`);
const up =
  wordSet(`up high higher raised raise raises rise rises rising rose risen elevated elevation elevates
  increase increased increases increasing gain gained gaining gains spike spiked spikes soared climbing climbed
  skyrocketed fast faster rapid excess excessive`);
const down =
  wordSet(`down low lower lowered lowering reduced reduction decrease decreased decreases decreasing drop
  dropped drops dropping fell fallen dip dipped dips plummeted loss lost lose losing slow slower slowed diminished`);
/** "Up" and "down" are often part of a verb, as in "throwing up". After these they tell of a change. */
const changes = wordSet(
  'go goes going gone went is are was were been way shot crept creeping come came coming',
);
/** Before these, "lower" and the like are a place. */
const places = wordSet(
  'back leg legs limb limbs abdomen abdominal extremity extremities body lip jaw stairs my the',
);
const prefixed = /^(?:(hyper|tachy)|hypo|brady)(.{5,})/;

export const isIdle = (word: Word) => word.kind !== 'content' || idle.has(word.lower);

export function directionAt(tokens: readonly Token[], at: number): number {
  const { lower } = tokens[at].word;
  const prefix = prefixed.exec(lower);
  if (prefix) return prefix[1] ? 1 : -1;
  const direction = Number(up.has(lower)) - Number(down.has(lower));
  if (direction === 0 || !/^(up|down|low|lower)$/.test(lower)) return direction;
  if (places.has(tokens[at + 1]?.word.lower)) return 0;
  const before = tokens[at - 1]?.word.lower ?? '';
  const endsMeasure =
    at === tokens.length - 1 && !/^(thr[oe]w|w[ao]k|st(an|oo)d|s[ia]t|g[eo]t|l[ai]|.*(ing|ed)$)/.test(before);
  return lower[0] === 'l' || changes.has(before) || endsMeasure ? direction : 0;
}

export function senseOf(tokens: readonly Token[]): Sense {
  const topic = new Set<string>();
  const directions = new Set<number>();
  let lacks = false;
  tokens.forEach(({ word }, at) => {
    if (isIdle(word)) return;
    const direction = directionAt(tokens, at);
    const [, lacking] = /^(...+)less(ness)?$/.exec(word.lower) ?? [];
    const measure = prefixed.exec(word.lower)?.[2];
    if (direction !== 0) directions.add(direction);
    lacks ||= lack.has(word.stem) || lacking !== undefined || (direction < 0 && !measure);
    if (lacking ?? measure) topic.add(wordOf(lacking ?? measure).stem);
    else if (direction === 0 && !lack.has(word.stem)) topic.add(word.stem);
  });
  const key = tokens.flatMap(({ word }) => (word.kind === 'mark' ? [] : [word.form])).join(' ');
  return { topic, lacks, direction: directions.size === 1 ? [...directions][0] : 0, key };
}

export const overlaps = (a: Sense, b: Sense) => [...a.topic].some((stem) => b.topic.has(stem));

/** Whether all of the part's topic is in the whole's. */
export const holds = (whole: Sense, part: Sense) =>
  part.topic.size > 0 && [...part.topic].every((stem) => whole.topic.has(stem));

export const isAbout = (a: Sense, b: Sense) => holds(a, b) && holds(b, a);

/** The senses of each concept's names and examples, worked out when first wanted. */
export class Senses {
  private readonly known = new Map<string, KnownSense[]>();

  constructor(private readonly wordings: Wordings) {}

  of({ concept, name }: { concept: string; name: string }): KnownSense[] {
    return remember(this.known, concept, () => {
      const { names, examples } = this.wordings.get(concept) ?? { names: [name], examples: [] };
      return [
        ...names.map((text) => ({ ...senseOf(tokensOf(text)), isName: true })),
        ...examples.map(([text]) => ({ ...senseOf(tokensOf(text)), isName: false })),
      ];
    });
  }
}
