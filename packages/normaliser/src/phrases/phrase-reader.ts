import type { Candidate, Finding, NormaliserModel, PhraseReading } from '@medvec/sdk';
import { longestPhrase, tokensOf } from '@medvec/sdk/text';
import { negated, triggerAt } from '../context/triggers.js';
import type { Wordings } from '../mentions/wordings.js';
import { goesAgainst, keepDirection } from './direction.js';
import { isLack } from './lack.js';
import { partsOf, type Part } from './parts.js';
import { directionAt, holds, overlaps, senseOf, Senses, type Sense } from './senses.js';

/** Enough candidates to hold the opposite of the best. */
const depth = 10;
/** A part is a complaint of its own where the model is this sure of it, or where it holds a known wording. */
const leastProbability = 0.5;
const leastDenied = 0.2;
const dividers =
  /^([,;:/&+.?=–—(-]|and|or|plus|but|with|none|absent|negative|neg|free|not|never|hasnt|didnt|doesnt|well|no)$/;

type Ranked = (text: string) => Candidate[];

/** Reads what a model of any kind cannot: what a phrase denies, which way it goes, and how many things it says. */
export class PhraseReader {
  private readonly senses: Senses;

  constructor(
    private readonly model: Pick<NormaliserModel, 'rank'>,
    wordings: Wordings,
  ) {
    this.senses = new Senses(wordings);
  }

  async read(phrases: readonly string[], k: number): Promise<PhraseReading[]> {
    const parsed = new Map([...new Set(phrases)].map((phrase) => [phrase, parse(phrase)]));
    const plain = [...parsed.keys()].filter((phrase) => !parsed.get(phrase));
    const others = [...parsed].flatMap(([phrase, own]) =>
      own ? [phrase, ...own.parts.flatMap(textsOf)] : [],
    );
    const [direct, deep] = [
      await this.rankAll(plain, k),
      await this.rankAll([...new Set(others)], Math.max(k, depth)),
    ];
    return phrases.map((phrase) => {
      const own = parsed.get(phrase);
      if (!own) return { candidates: direct(phrase), negated: [] };
      const reading = this.weigh(own.sense, deep(phrase), own.parts, deep);
      return { ...reading, candidates: reading.candidates.slice(0, k) };
    });
  }

  private async rankAll(texts: string[], k: number): Promise<Ranked> {
    const answers = texts.length > 0 ? await this.model.rank(texts, k) : [];
    const ranked = new Map(texts.map((text, index) => [text, answers[index]]));
    return (text) => ranked.get(text)!;
  }

  private weigh(sense: Sense, ranking: Candidate[], parts: Part[], ranked: Ranked): PhraseReading {
    const { senses } = this;
    const whole = { candidates: keepDirection(sense, ranking, senses), negated: [] };
    const own = whole.candidates.length > 0 ? senses.of(whole.candidates[0]) : [];
    const same = own.filter(({ key }) => key === sense.key);
    if (parts.length === 0 || same.some(({ isName }) => isName)) return whole;

    const denied = parts.filter((part) => {
      if (!part.denial || same.length > 0) return false;
      const { text, subject } = part.denial;
      const best = {
        written: ranked(text)[0],
        affirmed: ranked(part.text)[0],
        subject: subject && ranked(subject.text)[0],
      };
      return !isLack(part, best, senses);
    });
    const negated = distinct(
      denied.flatMap((part) => this.answer(part, ranked).candidates.slice(0, 1)),
    ).filter(({ probability }) => probability >= leastDenied);
    const isAllowed = ({ concept }: Candidate) => negated.every((other) => other.concept !== concept);
    const answers = parts
      .filter((part) => !denied.includes(part))
      .map((part) => {
        if (!part.denial) return this.answer(part, ranked);
        const { text } = part.denial;
        // Nothing that there is none of has gone up.
        const direction = /^no /i.test(text) ? -1 : 0;
        return this.answer({ text, sense: { ...senseOf(tokensOf(text)), direction } }, ranked);
      });
    const sure = answers.filter(({ isSure }) => isSure);

    if (denied.length > 0) {
      // "Pain in the leg, no pain at rest": what one part says, another cannot take back.
      const said = sure.map(({ candidates }) => candidates[0].concept);
      const kept = negated.filter(({ concept }) => !said.includes(concept));
      const isKept = (candidate: Candidate) => said.includes(candidate.concept) || isAllowed(candidate);
      if (sure.length > 0) return { ...merge(sure, whole.candidates[0], isKept), negated: kept };
      const isSaid = (candidate: Candidate) =>
        candidate.probability >= leastDenied &&
        senses.of(candidate).some((known) => answers.some((answer) => overlaps(answer.sense, known))) &&
        answers.some(({ candidates }) => candidates.some(({ concept }) => concept === candidate.concept));
      return {
        candidates: whole.candidates.filter((candidate) => isAllowed(candidate) && isSaid(candidate)),
        negated,
      };
    }

    if (parts.length === 1) {
      const isOwn = parts[0].isReworded ? sure.length > 0 && same.length === 0 : !parts[0].denial?.subject;
      return isOwn ? { candidates: answers[0].candidates, negated: [] } : whole;
    }

    // "Nausea and vomiting" is one thing where the best concept is named so, or is often put that way.
    const best = whole.candidates.at(0);
    const separate = sure.flatMap((answer) => {
      if (answer.candidates[0].concept === best?.concept) return answer;
      const holding = own.filter((known) => holds(known, answer.sense));
      if (holding.some((known) => known.isName && holds(sense, known)))
        return { ...answer, candidates: whole.candidates };
      return holding.filter(({ isName }) => !isName).length >= Math.max(2, own.length / 8) ? [] : answer;
    });
    const concepts = distinct(separate.map(({ candidates }) => candidates[0]));
    if (
      concepts.length < 2 ||
      (same.length > 0 && !concepts.some(({ concept }) => concept === best?.concept))
    )
      return whole;
    return { ...merge(separate, best, () => true), negated: [] };
  }

  /** A part's candidates: from its own words if they name a concept, and else with those that it shares. */
  private answer(part: Part, ranked: Ranked): PartAnswer {
    const [alone, completed] = [part, part.completed].map((wording) => {
      if (!wording) return undefined;
      const { text, sense } = wording;
      const candidates = keepDirection(sense, ranked(text), this.senses);
      const known = candidates.length > 0 ? this.senses.of(candidates[0]) : [];
      const isKnown = known.some((own) => holds(sense, own) && (!own.lacks || sense.lacks));
      const isSure = isKnown || candidates[0]?.probability >= leastProbability;
      return {
        text,
        sense,
        candidates,
        isKnown,
        isSure: isSure && !goesAgainst(sense, candidates[0], this.senses),
      };
    });
    return completed?.isSure && !alone!.isKnown && (completed.isKnown || !alone!.isSure) ? completed : alone!;
  }
}

interface PartAnswer {
  text: string;
  sense: Sense;
  candidates: Candidate[];
  isSure: boolean;
}

/** Undefined for a phrase that the model can be left to answer, as most are. */
function parse(phrase: string): { sense: Sense; parts: Part[] } | undefined {
  if (phrase.length > longestPhrase) return undefined;
  const tokens = tokensOf(phrase);
  const isDivided = tokens.some(({ word }, at) => {
    const trigger = triggerAt(tokens, at);
    return dividers.test(word.lower) || (trigger && (trigger.forward | trigger.backward) & negated);
  });
  const parts = isDivided || /[\r\n]/.test(phrase) ? partsOf(phrase) : [];
  const isSimple = parts.length < 2 && !parts[0]?.denial && !parts[0]?.isReworded;
  if (isSimple && tokens.every((_, at) => directionAt(tokens, at) === 0)) return undefined;
  return { sense: senseOf(tokens), parts: isSimple ? [] : parts };
}

function textsOf({ text, completed, denial }: Part): string[] {
  return [text, completed?.text, denial?.text, denial?.subject?.text].filter((own) => own !== undefined);
}

function distinct<Item extends Candidate>(candidates: Item[]): Item[] {
  return candidates.filter(
    ({ concept }, at) => candidates.findIndex((other) => other.concept === concept) === at,
  );
}

/** Each part's best candidate, with the best for the whole phrase first if it is among them; then the others. */
function merge(
  answers: PartAnswer[],
  best: Candidate | undefined,
  isKept: (candidate: Candidate) => boolean,
) {
  const findings: Finding[] = distinct(answers.map(({ text, candidates }) => ({ text, ...candidates[0] })));
  const leaders = distinct(answers.map(({ candidates }) => candidates[0])).sort(
    (a, b) => Number(b.concept === best?.concept) - Number(a.concept === best?.concept),
  );
  const rest = answers
    .flatMap(({ candidates }) => candidates.slice(1))
    .sort((a, b) => b.probability - a.probability);
  return {
    candidates: distinct([...leaders, ...rest]).filter(isKept),
    ...(findings.length > 1 && { findings }),
  };
}
