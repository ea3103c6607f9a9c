import type { Candidates, Evidence } from '../../learning/machine-scorer.js';
import { termsOf } from './text-features.js';

/** Terms, two by two. */
const opposites =
  'increas decreas posit neg under abov larg small long short wide narrow fast slow upper lower left right'.split(
    ' ',
  );
const firsts = 0x1_5555;
const negation = 1 << opposites.length;
const bits = new Map([
  ...opposites.map((term, at) => [term, 1 << at] as const),
  ['=over', 1 << 5],
  ['over', 1 << 5],
  ['not', negation],
]);
const unread = -1;

/**
 * Small differences that change the meaning. Against a concept's nearest text, it marks opposite words, a negation in
 * only one of the two, different numbers, and a number that only the text has.
 */
export class Contrasts implements Evidence {
  readonly kinds = 4;
  /** For each text, a bit for each of those terms, and a hash of its numbers. */
  private readonly marks: Int32Array;

  constructor(private readonly texts: readonly string[]) {
    this.marks = new Int32Array(2 * texts.length).fill(unread);
  }

  write(
    query: string,
    { concepts, evidence, nearestTexts }: Candidates,
    offset: number,
    stride: number,
  ): void {
    const { marks } = this;
    const [terms, numbers] = marksOf(query);
    const reversed = ((terms & firsts) << 1) | ((terms >> 1) & firsts);
    for (let place = 0, to = offset; place < concepts.length; place++, to += stride) {
      const at = 2 * nearestTexts[concepts[place]];
      if (at < 0) continue;
      if (marks[at] === unread) marks.set(marksOf(this.texts[at / 2]), at);
      if (marks[at] & reversed & ~terms && terms & ~marks[at] & (negation - 1)) evidence[to] = 1;
      if ((marks[at] ^ terms) & negation) evidence[to + 1] = 1;
      if (marks[at + 1] !== 0 && marks[at + 1] !== numbers) evidence[to + (numbers === 0 ? 3 : 2)] = 1;
    }
  }
}

function marksOf(text: string): [terms: number, numbers: number] {
  let [terms, numbers] = [0, 0];
  for (const term of termsOf(text)) {
    terms |= bits.get(term) ?? 0;
    if (term.charCodeAt(0) > 57) continue;
    let hash = 1;
    for (let at = 0; at < term.length; at++) hash = Math.imul(hash, 0x9e3779b1) + term.charCodeAt(at);
    numbers = (numbers + hash) | 0;
  }
  return [terms, numbers];
}
