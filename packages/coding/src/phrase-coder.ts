import type { Candidate, NormaliserModel, PhraseReading } from '@medvec/sdk';
import type { Reader } from '@medvec/sdk';
import {
  canonicalForm,
  distinct,
  once,
  remember,
  stopWords,
  tokensOf,
  type Wordings,
} from '@medvec/sdk/unstable';
import { codePhrases, type Claim, type CodedPhrase } from './code-phrases.js';
import type { Catalogue } from './data/catalogue.js';
import { overrideKey, type Overrides } from './overrides/overrides.js';
import { clears, namesOnly, supportOf, type Bar } from './status/bar.js';
import { WordMatcher } from './status/word-match.js';

interface Parts {
  model: Pick<NormaliserModel, 'rank'>;
  reader: Reader;
  wordings: Wordings;
  bar?: Bar;
  catalogue?: Catalogue;
  threshold: number;
  overrides: Overrides;
}

/** Gives phrases their answers: from the overrides, or else from the model, with a status. */
export class PhraseCoder {
  private readonly matcher = once(
    () => new WordMatcher(this.parts.wordings, this.parts.reader.language ?? {}),
  );

  private readonly broadNames = once(() => new Set(this.parts.catalogue?.broadNames));

  constructor(private readonly parts: Parts) {}

  async read(phrases: readonly string[], k: number): Promise<PhraseReading[]> {
    const { reader, wordings, bar } = this.parts;
    // Only a model with examples enough for a bar has wordings enough to go by.
    const matcher = bar && this.matcher();
    const asked = [...new Set(phrases)].filter((phrase) => !this.decided(phrase));
    const coded = await codePhrases(asked, k, { model: { rank: this.rank }, reader, wordings, matcher });
    const readings = new Map(
      asked.map((phrase, at) => [phrase, this.judged(phrase, this.completed(phrase, coded[at]))]),
    );
    return phrases.map((phrase) => {
      const reading = remember(readings, phrase, () => this.overridden(phrase, k));
      return { ...reading, candidates: [...reading.candidates] };
    });
  }

  private decided(text: string): Candidate[] | undefined {
    const { overrides } = this.parts;
    return overrides.size > 0 ? overrides.get(overrideKey(text)) : undefined;
  }

  /** A decision holds for its words within a longer phrase too. */
  private readonly rank: NormaliserModel['rank'] = async (texts, k) =>
    (await this.parts.model.rank(texts, k)).map((candidates, at) => this.decided(texts[at]) ?? candidates);

  private overridden(phrase: string, k: number): PhraseReading {
    const candidates = this.decided(phrase)!.map((candidate) => this.described(candidate, phrase));
    return {
      status: candidates.length > 0 ? 'auto' : 'none',
      candidates: candidates.slice(0, k),
      negated: [],
      ...(candidates.length > 1 && { findings: candidates.map((own) => ({ text: phrase, ...own })) }),
      uncoded: [],
      overridden: true,
    };
  }

  /** Where a claim holds a wording of its concept and other words besides, those are further findings, or uncoded. */
  private completed(phrase: string, coded: CodedPhrase): CodedPhrase {
    const matcher = this.matcher();
    const uncoded = [...(coded.uncoded ?? [])];
    for (const { text, candidates } of coded.claims) {
      const { holdsWording, unexplained } = matcher.match(text, candidates[0].concept);
      if (!holdsWording || unexplained.length === 0 || this.decided(text)) continue;
      if (text === phrase && coded.negated.length > 0) continue;
      const items = text === phrase ? matcher.itemsOf(text, candidates) : undefined;
      if (items?.some(({ concept }) => concept === candidates[0].concept))
        return { ...coded, findings: items };
      if (text !== phrase || uncoded.length === 0) uncoded.push(...stretchesOf(text, unexplained));
    }
    return uncoded.length > 0 ? { ...coded, uncoded } : coded;
  }

  private judged(phrase: string, coded: CodedPhrase): PhraseReading {
    const isLikely = ({ probability }: Candidate) => probability >= this.parts.threshold;
    const textOf = ({ concept }: Candidate) =>
      coded.findings?.find((own) => own.concept === concept)?.text ?? phrase;
    const candidates = coded.candidates.filter(isLikely).map((own) => this.described(own, textOf(own)));
    const findings = distinct(coded.findings ?? []).filter(isLikely);
    const negated = coded.negated
      .filter(isLikely)
      .map(({ concept, name, probability }) => ({ concept, name, probability }));
    const withheld = coded.claims.filter((claim) => !isLikely(claim.candidates[0])).map(({ text }) => text);
    const isUnanswered = candidates.length + negated.length === 0;
    const uncoded = isUnanswered ? [phrase.trim()].filter(Boolean) : [...(coded.uncoded ?? []), ...withheld];
    return {
      status:
        candidates.length === 0
          ? 'none'
          : uncoded.length === 0 && this.isSure(phrase, coded)
            ? 'auto'
            : 'review',
      candidates,
      negated,
      ...(findings.length > 1 && { findings: findings.map((own) => this.described(own, own.text)) }),
      uncoded,
    };
  }

  private isSure(phrase: string, coded: CodedPhrase): boolean {
    const claims = coded.claims.filter(({ text, candidates }) => {
      const decided = this.decided(text);
      return decided?.length !== 1 || decided[0].concept !== candidates[0].concept;
    });
    if (claims.length === 0) return coded.claims.length > 0 && !coded.isHedged;
    const { bar = namesOnly } = this.parts;
    if (this.broadNames().size > 0 && claims.some((claim) => this.restsOnBroadName(claim))) return false;
    return supportOf(phrase, { ...coded, claims }, this.matcher())?.every((own) => clears(own, bar)) ?? false;
  }

  /** "Rash" suggests "skin rash", but only examples can show that it means no more. */
  private restsOnBroadName({ text, candidates }: Claim): boolean {
    return (
      this.broadNames().has(canonicalForm(text)) &&
      this.matcher().match(text, candidates[0].concept).repeats === 0
    );
  }

  /** With MedDRA's lowest-level term and organ class. A term is never one that says more than the text does. */
  private described<Own extends Candidate>(candidate: Own, text: string): Own {
    const entry = this.parts.catalogue?.meddra?.get(candidate.concept);
    if (!entry) return candidate;
    const { terms, organClass } = entry;
    const closest = this.matcher().closestOf(
      text,
      terms.map(({ name }) => name),
    );
    return {
      ...candidate,
      term: candidate.term ?? terms.find(({ name }) => name === closest) ?? terms[0],
      organClass,
    };
  }
}

/** The stretches of a text that have these stems, with any stop words between them. */
function stretchesOf(text: string, stems: readonly string[]): string[] {
  const stretches: { start: number; end: number }[] = [];
  let isOpen = false;
  for (const { word, start, end } of tokensOf(text)) {
    if (!stems.includes(word.stem)) isOpen &&= stopWords.has(word.lower) || /^[-/]$/.test(word.text);
    else if (isOpen) stretches.at(-1)!.end = end;
    else isOpen = stretches.push({ start, end }) > 0;
  }
  return stretches.map(({ start, end }) => text.slice(start, end));
}
