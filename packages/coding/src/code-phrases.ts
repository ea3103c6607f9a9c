import type { Candidate, NormaliserModel, PhraseEvidence } from '@medvec/sdk';
import type { Reader, ReaderFinding } from '@medvec/sdk';
import {
  distinct,
  longestPhrase,
  mergeAnswers,
  type PhraseChoice,
  type Wordings,
} from '@medvec/sdk/unstable';
import { preferCloserWords } from './status/closer-words.js';
import type { WordMatcher } from './status/word-match.js';

/** Enough candidates for a reader to choose among, such as the opposite of the best. */
const depth = 10;
/** Enough to show whether the best has a rival. */
const leastDepth = 5;

/** Some words of a phrase, the concept that they were given, and after it the others that they might have been. */
export interface Claim {
  text: string;
  candidates: Candidate[];
}

export interface CodedPhrase extends PhraseChoice {
  /** All that the answer rests on. */
  claims: Claim[];
  /** The reader takes some of it to be past, supposed or someone else's. */
  isHedged: boolean;
}

interface Coders {
  model: Pick<NormaliserModel, 'rank'>;
  reader: Reader;
  wordings: Wordings;
  /** Settles the model's close calls. Without it, they stand. */
  matcher?: WordMatcher;
}

/** The reader finds what each phrase says, the model ranks concepts for that, and the reader may choose among them. */
export async function codePhrases(
  phrases: readonly string[],
  k: number,
  { model, reader, wordings, matcher }: Coders,
): Promise<CodedPhrase[]> {
  const whole: string[] = [];
  const divided = new Map<string, ReaderFinding[]>();
  for (const phrase of new Set(phrases)) {
    const findings = phrase.length > longestPhrase ? undefined : reader.read(phrase);
    if (!findings || isWhole(phrase, findings)) whole.push(phrase);
    else divided.set(phrase, findings);
  }
  const texts = [...divided].flatMap(([phrase, findings]) => [
    phrase,
    ...findings.flatMap((own) => wordingsIn(phrase, own)),
  ]);
  const direct = await rankAll(model, whole, Math.max(k, leastDepth), matcher);
  const evidence = {
    ranked: await rankAll(model, [...new Set(texts)], Math.max(k, depth), matcher),
    wordings,
  };
  return phrases.map((phrase) => {
    const findings = divided.get(phrase);
    if (!findings) {
      const candidates = direct(phrase);
      const claims =
        candidates.length > 0 ? [{ text: phrase, candidates: candidates.slice(0, leastDepth) }] : [];
      return { candidates: candidates.slice(0, k), negated: [], claims, isHedged: false };
    }
    const choice = reader.choose?.(phrase, findings, evidence) ?? bestOfEach(phrase, findings, evidence);
    return {
      ...choice,
      candidates: choice.candidates.slice(0, k),
      claims: claimsOf(phrase, choice, evidence),
      isHedged: findings.some(isHedged),
    };
  });
}

function claimsOf(
  phrase: string,
  { candidates, findings, negated }: PhraseChoice,
  { ranked }: PhraseEvidence,
): Claim[] {
  return [...(findings ?? candidates.slice(0, 1)), ...negated].map((best) => {
    const text = 'text' in best ? (best.text as string) : phrase;
    const others = ranked(text).filter(({ concept }) => concept !== best.concept);
    return { text, candidates: [best, ...others.slice(0, leastDepth - 1)] };
  });
}

function isHedged({ past, hypothetical, someoneElse }: ReaderFinding): boolean {
  return Boolean(past || hypothetical || someoneElse);
}

function isWhole(phrase: string, [first, second]: ReaderFinding[]): boolean {
  return (
    first?.start === 0 &&
    first.end === phrase.length &&
    !first.negated &&
    !first.wordings &&
    !isHedged(first) &&
    !second
  );
}

function wordingsIn(phrase: string, { start, end, wordings }: ReaderFinding): readonly string[] {
  return wordings?.length ? wordings : [phrase.slice(start, end)];
}

async function rankAll(
  model: Pick<NormaliserModel, 'rank'>,
  texts: string[],
  k: number,
  matcher?: WordMatcher,
) {
  const answers = texts.length > 0 ? await model.rank(texts, k) : [];
  const ranked = new Map(
    texts.map((text, index) => [
      text,
      matcher ? preferCloserWords(text, answers[index] ?? [], matcher) : answers[index],
    ]),
  );
  return (text: string): Candidate[] => ranked.get(text) ?? [];
}

/** What one finding affirms, another cannot deny. */
function bestOfEach(phrase: string, findings: ReaderFinding[], { ranked }: PhraseEvidence): PhraseChoice {
  const all = findings.map((finding) => {
    const [text] = wordingsIn(phrase, finding);
    return { text, candidates: ranked(text), isDenied: finding.negated };
  });
  const answers = all.filter(({ candidates }) => candidates.length > 0);
  const uncoded = all.filter(({ candidates }) => candidates.length === 0).map(({ text }) => text);
  const affirmed = answers.filter(({ isDenied }) => !isDenied);
  const said = new Set(affirmed.map(({ candidates }) => candidates[0].concept));
  const negated = distinct(answers.map(({ text, candidates }) => ({ text, ...candidates[0] }))).filter(
    ({ concept }) => !said.has(concept),
  );
  const isKept = ({ concept }: Candidate) => negated.every((other) => other.concept !== concept);
  return { ...mergeAnswers(affirmed, ranked(phrase).at(0), isKept), negated, uncoded };
}
