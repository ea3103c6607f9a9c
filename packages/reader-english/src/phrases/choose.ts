import type { Candidate } from '@medvec/sdk';
import { distinct, mergeAnswers, remember, tokensOf, type PhraseChoice } from '@medvec/sdk/unstable';
import { namesCause } from './cause.js';
import { goesAgainst, keepDirection } from './direction.js';
import type { PhraseFinding } from './findings.js';
import { isGoodNews, praiseIn } from './good-news.js';
import { isLack } from './lack.js';
import { holds, meaningOf, overlaps, type KnownMeanings, type Meaning } from './meanings.js';
import type { Part } from './parts.js';

/** A part is a complaint of its own where the model is this sure of it, or where it holds a known wording. */
const leastProbability = 0.5;
const leastDenied = 0.2;
const longestVague = 5;

type Ranked = (text: string) => Candidate[];

/** Settles what a model of any kind cannot: what a phrase denies, which way it goes, and how many things it says. */
export function chooseAnswer(
  phrase: string,
  findings: PhraseFinding[],
  ranked: Ranked,
  meanings: KnownMeanings,
): PhraseChoice {
  const parts = findings.flatMap(({ part }) => part ?? []);
  const tokens = tokensOf(phrase);
  const meaning = meaningOf(meanings.rules, tokens);
  const partAnswers = new Map<Part, PartAnswer>();
  const answerTo = (part: Part) => remember(partAnswers, part, () => partAnswer(part, ranked, meanings));
  const whole = { candidates: keepDirection(meaning, ranked(phrase), meanings), negated: [] };
  const own = whole.candidates.length > 0 ? meanings.of(whole.candidates[0]) : [];
  // A key has no marks, so "[ ] fever" has that of "fever".
  const isMarkedOff = parts.some(({ isReworded, denial }) => isReworded && denial);
  const same = own.filter(({ key }) => key === meaning.key && !isMarkedOff);
  if (same.some(({ isName }) => isName) || (parts.length === 0 && same.length > 0)) return whole;
  if (parts.length === 0) {
    const [best] = whole.candidates;
    const praise = praiseIn(meanings.rules, tokens);
    if (isGoodNews(praise, best, meanings)) return { candidates: [], negated: [] };
    // "Pain relief" may be an event that has passed, or what the drug was for.
    if (praise?.word) return { ...whole, uncoded: [praise.word] };
    const caused = findings.at(0)?.caused;
    if (!caused || !best || !namesCause(caused, best, meanings)) return whole;
    const answer = answerTo({
      text: caused.complaint,
      meaning: meaningOf(meanings.rules, tokensOf(caused.complaint)),
    });
    if (!answer.isSure) return whole;
    return { ...mergeAnswers([answer], best, () => true), negated: [], uncoded: [caused.cause] };
  }

  const denied = parts.filter((part) => {
    if (!part.denial || same.length > 0) return false;
    const { text, subject } = part.denial;
    const best = {
      written: ranked(text)[0],
      affirmed: ranked(part.text)[0],
      subject: subject && ranked(subject.text)[0],
    };
    return !isLack(part, best, meanings);
  });
  const negated = distinct(
    denied
      .map(answerTo)
      .flatMap(({ text, candidates }) => (candidates.length > 0 ? { text, ...candidates[0] } : [])),
  ).filter(({ probability }) => probability >= leastDenied);
  const isAllowed = ({ concept }: Candidate) => negated.every((other) => other.concept !== concept);
  const answers = parts
    .filter((part) => !denied.includes(part))
    .map((part) => {
      if (!part.denial) return answerTo(part);
      const { text } = part.denial;
      // Nothing that there is none of has gone up.
      const direction = /^no /i.test(text) ? -1 : 0;
      return answerTo({ text, meaning: { ...meaningOf(meanings.rules, tokensOf(text)), direction } });
    });
  const sure = answers.filter(({ isSure }) => isSure);
  const leftOut = (kept: Candidate[]) =>
    [
      ...answers.filter(({ isSure }) => !isSure),
      ...denied.map(answerTo).filter(({ candidates }) => !(candidates[0]?.probability >= leastDenied)),
    ]
      .filter((answer) => answer.isGood || !meanings.accountFor(kept, answer.meaning))
      .map(({ text }) => text);

  if (denied.length > 0) {
    // "Pain in the leg, no pain at rest": what one part says, another cannot take back.
    const said = sure.map(({ candidates }) => candidates[0].concept);
    const kept = negated.filter(({ concept }) => !said.includes(concept));
    const isKept = (candidate: Candidate) => said.includes(candidate.concept) || isAllowed(candidate);
    if (sure.length > 0)
      return { ...mergeAnswers(sure, whole.candidates[0], isKept), negated: kept, uncoded: leftOut([]) };
    const isSaid = (candidate: Candidate) =>
      candidate.probability >= leastDenied &&
      meanings.of(candidate).some((known) => answers.some((answer) => overlaps(answer.meaning, known))) &&
      answers.some(({ candidates }) => candidates.some(({ concept }) => concept === candidate.concept));
    const candidates = whole.candidates.filter((candidate) => isAllowed(candidate) && isSaid(candidate));
    return { candidates, negated, uncoded: leftOut(candidates.slice(0, 1)) };
  }

  if (parts.length === 1) {
    const isOwn = parts[0].isReworded
      ? (sure.length > 0 || answers[0].isGood || !(whole.candidates[0]?.probability >= leastProbability)) &&
        same.length === 0
      : !parts[0].denial?.subject;
    if (!isOwn) return whole;
    const { text, candidates } = answers[0];
    const findings = parts[0].isReworded && candidates.length > 0 ? [{ text, ...candidates[0] }] : undefined;
    return { candidates, findings, negated: [] };
  }

  // "Nausea and vomiting" is one thing where the best concept is named so, or is often put that way.
  const best = whole.candidates.at(0);
  const separate = sure.flatMap((answer) => {
    if (answer.candidates[0].concept === best?.concept) return answer;
    const holding = own.filter((known) => holds(known, answer.meaning));
    if (holding.some((known) => known.isName && holds(meaning, known)))
      return { ...answer, candidates: whole.candidates };
    return holding.filter(({ isName }) => !isName).length >= Math.max(2, own.length / 8) ? [] : answer;
  });
  const concepts = distinct(separate.map(({ candidates }) => candidates[0]));
  if (concepts.length < 2 || (same.length > 0 && !concepts.some(({ concept }) => concept === best?.concept)))
    return { ...whole, uncoded: same.length > 0 ? [] : leftOut(whole.candidates.slice(0, 1)) };
  return { ...mergeAnswers(separate, best, () => true), negated: [], uncoded: leftOut([]) };
}

/** A part's candidates: from its own words if they name a concept, and else with those that it shares. */
function partAnswer(part: Part, ranked: Ranked, meanings: KnownMeanings): PartAnswer {
  const [alone, completed] = [part, part.completed].map((wording) => {
    if (!wording) return undefined;
    const { text, meaning } = wording;
    const tokens = tokensOf(text);
    const isGood = isGoodNews(praiseIn(meanings.rules, tokens), ranked(text)[0], meanings);
    const candidates = isGood ? [] : keepDirection(meaning, ranked(text), meanings);
    const known = candidates.length > 0 ? meanings.of(candidates[0]) : [];
    const isKnown = known.some((own) => holds(meaning, own) && (!own.lacks || meaning.lacks));
    // A short word is spelt like too many others for that to mean anything: "live" and "liver".
    const isTelling =
      candidates[0]?.probability === 1 ||
      known.some((own) => overlaps(own, meaning)) ||
      tokens.some(({ word }) => word.lower.length > longestVague || meanings.synonyms.has(word.stem));
    const isSure = isKnown || (isTelling && candidates[0]?.probability >= leastProbability);
    return {
      text,
      meaning,
      candidates,
      isKnown,
      isGood,
      isSure: isSure && !part.isRemark && !goesAgainst(meaning, candidates[0], meanings),
    };
  });
  return completed?.isSure && !alone!.isKnown && (completed.isKnown || !alone!.isSure) ? completed : alone!;
}

interface PartAnswer {
  text: string;
  meaning: Meaning;
  candidates: Candidate[];
  isSure: boolean;
  isGood: boolean;
}
