import type { LabelledDocument, Language, Random } from '@medvec/sdk';
import {
  Dictionary,
  hashOf,
  mostRemembered,
  sentencesOf,
  withoutOverlaps,
  type Span,
  type Token,
  type Word,
  type Wordings,
} from '@medvec/sdk/unstable';
import {
  closing,
  Lattice,
  middle,
  only,
  opening,
  outside,
  trainCrf,
  type Features,
  type Tagged,
} from './crf.js';
import { Definitions } from './definitions.js';

const longestMention = 14;
/** A span is a mention where its tokens are, on average, at least this likely to be in one. */
const leastProbability = 0.5;

export type LikelySpan = Span & { probability: number };

/** Finds where mentions lie, as the labelled documents marked them, whether or not their words are a known name. */
export class Tagger {
  private readonly names: Dictionary;
  /** For each stem, the log of how many names hold it, and of how many end in it. */
  private readonly inNames = new Map<number, number>();
  private readonly endsNames = new Map<number, number>();
  private readonly traits = new Map<Word, Int32Array>();

  constructor(wordings: Wordings, language: Language) {
    // The examples come from the very documents that are learnt from, where they would never be wrong.
    this.names = new Dictionary(
      new Map([...wordings].map(([concept, { names }]) => [concept, { names, examples: [] }])),
      language,
    );
    for (const { names } of wordings.values()) {
      for (const [sentence = []] of names.map((name) => [...sentencesOf(name)])) {
        for (const { word } of sentence) this.inNames.set(word.hash, (this.inNames.get(word.hash) ?? 0) + 1);
        const last = sentence.at(-1)?.word.hash ?? 0;
        if (sentence.every(({ word }) => word.text !== ','))
          this.endsNames.set(last, (this.endsNames.get(last) ?? 0) + 1);
      }
    }
  }

  train(documents: readonly LabelledDocument[], random: Random, onProgress: Parameters<typeof trainCrf>[2]) {
    const sentences = documents.flatMap(({ text, mentions }) => {
      const definitions = new Definitions(text);
      return Array.from(sentencesOf(text), (written): Tagged => {
        const tokens = definitions.spellOut(written);
        const tags = new Uint8Array(tokens.length);
        for (const { start, end } of mentions) {
          if (start >= tokens.at(-1)!.end || end <= tokens[0].start) continue;
          const first = tokens.findIndex((token) => token.end > start);
          const last = tokens.findLastIndex((token) => token.start < end) + 1;
          if (first < last && tags.subarray(first, last).every((tag) => tag === outside))
            mark(tags, { first, last });
        }
        return { ...this.featuresOf(tokens), tags };
      });
    });
    return trainCrf(sentences, random, onProgress);
  }

  /** The likeliest spans that do not overlap, in order. */
  find(tokens: readonly Token[], weights: Float32Array): LikelySpan[] {
    const lattice = new Lattice(weights, this.featuresOf(tokens));
    const spans: LikelySpan[] = [];
    for (let first = 0; first < tokens.length; first++) {
      if (lattice.probability(first, only) + lattice.probability(first, opening) < 0.05) continue;
      for (let last = first + 1; last <= Math.min(tokens.length, first + longestMention); last++) {
        const probability = lattice.spanProbability(first, last);
        if (probability > 0.05) spans.push({ first, last, probability });
      }
    }
    return withoutOverlaps(spans.sort((a, b) => b.probability - a.probability))
      .map(({ first, last }) => {
        let sum = 0;
        for (let at = first; at < last; at++) sum += 1 - lattice.probability(at, outside);
        return { first, last, probability: sum / (last - first) };
      })
      .filter(({ probability }) => probability >= leastProbability);
  }

  private featuresOf(tokens: readonly Token[]): Features {
    const named = new Uint8Array(tokens.length);
    for (const match of this.names.find(tokens)) mark(named, match);
    const traits = tokens.map(({ word }) => this.traitsOf(word));
    const width = 28;
    const hashes = new Int32Array(width * tokens.length);
    let [to, slot] = [0, 0];
    const put = (a: number, b = 0) => {
      const hash = Math.imul(Math.imul(a, 0x9e3779b1) ^ Math.imul(b + 1, 0x85ebca6b) ^ slot++, 0xc2b2ae35);
      hashes[to++] = (hash ^ (hash >>> 15)) | (1 << 29);
    };
    const traitsAt = (at: number) => (at >= 0 && at < traits.length ? traits[at] : beyond);
    const namedAt = (at: number) => (at >= 0 && at < named.length ? named[at] : outside);
    tokens.forEach(({ word, start, end }, at) => {
      const own = traits[at];
      slot = 0;
      for (let trait = 0; trait < own.length; trait++) put(own[trait]);
      for (let side = -1; side <= 1; side += 2) {
        const next = traitsAt(at + side);
        put(next[form]);
        put(traitsAt(at + 2 * side)[form]);
        put(next[form], own[form]);
        put(next[shape], own[shape]);
        put(next[ending]);
        put(next[role], own[role]);
        put(next[form], named[at]);
      }
      put(named[at], own[shape]);
      put(named[at], own[form]);
      put(named[at], namedAt(at - 1) + 8 * namedAt(at + 1));
      put(namedAt(at + 1), own[role]);
      put(named[at]);
      // Whether it stands for an abbreviation, and whether that goes on.
      put(
        named[at],
        Number(end - start !== word.text.length) + 2 * Number(tokens.at(at + 1)?.start === start),
      );
    });
    return { hashes, width };
  }

  private traitsOf(word: Word): Int32Array {
    let traits = this.traits.get(word);
    if (traits) return traits;
    const pattern = word.text
      .replace(/\p{Lu}+/gu, (run) => (run.length > 1 ? 'AA' : 'A'))
      .replace(/\p{Ll}+/gu, 'a')
      .replace(/\d+/g, '0');
    const size = (counts: Map<number, number>) => (32 - Math.clz32(counts.get(word.hash) ?? 0) + 1) >> 1;
    const texts = [
      word.form,
      pattern,
      word.form.slice(-3),
      word.form.slice(-2),
      word.form.slice(-5),
      word.form.slice(0, 4),
    ];
    traits = Int32Array.of(16 * size(this.inNames) + size(this.endsNames), ...texts.map(hashOf), word.hash);
    if (this.traits.size === mostRemembered) this.traits.clear();
    this.traits.set(word, traits);
    return traits;
  }
}

/** Positions among a word's traits. */
const [role, form, shape, ending] = [0, 1, 2, 3];
const beyond = new Int32Array(4).fill(-1);

function mark(tags: Uint8Array, { first, last }: Span): void {
  tags.fill(middle, first, last);
  tags[first] = opening;
  tags[last - 1] = last - first === 1 ? only : closing;
}
