import { completionsOf, sentencesOf, textOf, type Token } from '@medvec/sdk/unstable';
import { negated } from '../context.js';
import type { Rules } from '../rules.js';
import { closing, denying, scopesOf } from '../scopes.js';
import { isFiller, meaningOf, type Meaning } from './meanings.js';

/** A stretch of a phrase that may be a complaint of its own. */
export interface Part {
  /** Without the words that deny it. */
  text: string;
  meaning: Meaning;
  /** With the words that it may share with its neighbours in a list: "neck pain" in "neck and back pain". */
  completed?: { text: string; meaning: Meaning };
  denial?: Denial;
  /** It is not as written: words that say whether it has ended were taken out, or others were put plainly. */
  isReworded?: boolean;
  /** It says what the writer can or will do, and names no complaint: "I can live with it". */
  isRemark?: boolean;
}

/** Where a part lies in its phrase, and the scopes that hold in it. */
interface Place {
  start: number;
  end: number;
  scope: number;
}

export interface Denial {
  /** The part with the words that deny it. */
  text: string;
  /** "Denies" never tells of a lack, as "no" may. */
  isCertain: boolean;
  /** What the denied words are said of: "weight" in "weight did not go up" and "no change in weight". */
  subject?: { text: string; meaning: Meaning };
}

const verbal = /^(not|never|\w+nt)$/;
const remark =
  /^(i|we|he|she) (can|could|will|shall) (?!not|barely|hardly|only|no |never|feel|hear|see|taste|smell)/i;
const change = /^(changes?|increase|decrease|reduction) (in|of)$/i;

export function partsOf(rules: Rules, phrase: string): (Part & Place)[] {
  const wording = (tokens: readonly Token[]) => wordingOf(rules, tokens);
  // The spaces keep the offsets.
  const joined = phrase.replace(/\bas well as\b/gi, (words) => 'and'.padEnd(words.length));
  return [...sentencesOf(joined)].flatMap((tokens) => {
    // "No increase in appetite" denies a complaint, though "no increase in pain" does not.
    const changes = [...tokens.keys()].filter((at) => change.test(textOf(tokens.slice(at, at + 2))));
    const scopes = scopesOf(
      rules,
      tokens,
      changes.map((first) => ({ first, last: first + 1 })),
    );
    // What has ended did happen, so the words before "resolved" are not denied.
    tokens.forEach(({ word }, at) => {
      if (!(scopes[at] & denying && rules.recoveries.has(word.lower))) return;
      for (let before = at; before >= 0 && scopes[before] & (denying | negated); before--)
        scopes[before] &= ~negated;
    });
    const runs = runsOf(rules, tokens, scopes);
    const items = runs.map((run) => run.filter((at) => !(scopes[at] & denying)).map((at) => tokens[at]));
    let trigger: Token[] = [];
    const parts = runs.map((run, index): Part => {
      const pick = (wanted: (at: number) => unknown) => run.filter(wanted).map((at) => tokens[at]);
      const denied = pick((at) => scopes[at] & negated);
      const own = pick((at) => scopes[at] & denying);
      if (own.length > 0) trigger = own;
      const isCertain = (own.length > 0 ? pick(() => true) : trigger).some(({ word }) =>
        rules.firmDenials.has(word.lower),
      );
      const isEnding = (at: number) => rules.recoveries.has(tokens[at].word.lower);
      if (run.some((at) => isEnding(at) && scopes[at] & (denying | negated | closing))) {
        return {
          ...wording(pick((at) => !isEnding(at) && !(scopes[at] & (denying | closing)))),
          isReworded: true,
        };
      }
      const isComplaint =
        denied.some(({ word }) => rules.wellness.has(word.lower)) ||
        /^(feelings?|sensation)( in\b|$)/i.test(textOf(denied));
      if (denied.length === 0 || (isComplaint && !isCertain)) {
        const text = textOf(pick(() => true));
        if (runs.length > 1 && remark.test(text))
          return { ...wording(pick(() => true)), text, isRemark: true };
        return { ...wording(pick(() => true)), ...completion(rules, items, index) };
      }
      const subject = pick((at) => at < run.find((at) => scopes[at] & (denying | negated))!);
      const hasSubject = meaningOf(rules, subject).topic.size > 0;
      const text = own[0]?.start < denied[0].start ? textOf(pick(() => true)) : `no ${textOf(denied)}`;
      const said = [...(hasSubject ? subject : []), ...denied].filter(
        ({ word }) => !rules.auxiliaries.has(word.lower),
      );
      const changed = change.test(textOf(denied.slice(0, 2))) ? wording(denied.slice(2)) : undefined;
      return {
        ...wording(said),
        ...completion(rules, items, index),
        denial: { text, isCertain, subject: hasSubject ? wording(subject) : changed },
      };
    });
    return parts
      .map((part, index) => {
        const run = runs[index];
        const scope = run.reduce((all, at) => all | scopes[at], 0) & ~negated;
        const [{ start }, { end }] = [tokens[run[0]], tokens[run.at(-1)!]];
        return Object.assign(part, { start, end, scope: part.denial ? scope | negated : scope });
      })
      .filter(({ meaning, denial }) => meaning.topic.size > 0 || denial);
  });
}

/** The positions of each part's tokens. Links, and the words that open or close a denial, set parts apart. */
function runsOf(rules: Rules, tokens: readonly Token[], scopes: Uint8Array): number[][] {
  const runs: number[][] = [[]];
  tokens.forEach(({ word }, at) => {
    const startsDenial =
      scopes[at] & denying && !(scopes[at - 1] & (denying | negated)) && !verbal.test(word.lower);
    const followsLabel =
      !(scopes[at] & denying) &&
      scopes[at - 1] & denying &&
      runs.at(-1)!.some((own) => scopes[own] & negated);
    const isShortForm = word.lower === '/' && /^(.|\d+)$/.test(tokens[at - 1]?.word.text ?? '');
    const isLink =
      !(scopes[at] & denying) &&
      !isShortForm &&
      (rules.joiners.has(word.lower) || /^(plus|[;+.!])$/.test(word.lower));
    // A word that closes a denial may begin a false one, such as "can't" or "no change", which stays in its part.
    const isBreak = scopes[at] & closing && rules.contrasts.has(word.lower);
    const leavesDenial = scopes[at - 1] & negated && !(scopes[at] & (negated | denying));
    const repeatsDenial = scopes[at] & denying && scopes[at - 1] & negated && scopes[at + 1] & negated;
    if (isLink || isBreak || startsDenial || followsLabel || leavesDenial || repeatsDenial) runs.push([]);
    if (!isLink && !isBreak) runs.at(-1)!.push(at);
  });
  return runs.filter((run) => run.some((at) => tokens[at].word.kind === 'content'));
}

/** Without the fillers at either end, which would only lead a model astray. */
function wordingOf(rules: Rules, all: readonly Token[]) {
  const isTelling = ({ word }: Token) =>
    !isFiller(rules, word) || (/^[AI]$/.test(word.text) && word !== all[0].word);
  const tokens = all.slice(
    Math.max(0, all.findIndex(isTelling)),
    all.findLastIndex(isTelling) + 1 || undefined,
  );
  return { text: textOf(tokens), meaning: meaningOf(rules, tokens) };
}

function completion(rules: Rules, items: Token[][], index: number): Pick<Part, 'completed'> {
  const completions = items[index].length <= 2 ? completionsOf(items, index) : [];
  // The last words are shared where the item is not the last; the first, where they end in "in" or "of".
  const words =
    index < items.length - 1
      ? completions.findLast((tokens) => tokens[0] === items[index][0])
      : completions.find((tokens) => tokens.at(-1 - items[index].length)?.word.kind === 'function');
  return words ? { completed: wordingOf(rules, words) } : {};
}
