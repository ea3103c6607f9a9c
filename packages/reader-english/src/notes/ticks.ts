import type { Token } from '@medvec/sdk/unstable';

/** A box or a sign, from `first` up to `last`. */
interface Tick {
  first: number;
  last: number;
  isOn: boolean;
}

const [on, off] = [/^[☑☒✓✔✅■▣⊠●◉]/u, /^[☐□▢◻○◯✗✘❌]/u];
const [boxOn, boxOff] = [/^([xy+✓✔√*]|yes|pos)$/, /^([-−–_n]|no|neg)$/];
const answers = new Map([
  ['yes', true],
  ['y', true],
  ['present', true],
  ['no', false],
  ['n', false],
  ['absent', false],
  ['denies', false],
]);

/**
 * What the tick boxes and signs of a template say of each token: 1 for present, −1 for absent, and 0 for nothing. On
 * each line, they stand either all before their items or all after them.
 */
export function ticksOf(text: string, tokens: readonly Token[]): Int8Array {
  const said = new Int8Array(tokens.length);
  for (let first = 0, last = 1; last <= tokens.length; last++) {
    if (last < tokens.length && !/[\n\r]/.test(text.slice(tokens[last - 1].end, tokens[last].start)))
      continue;
    readLine(tokens.slice(first, last), said.subarray(first, last));
    first = last;
  }
  return said;
}

function readLine(tokens: readonly Token[], said: Int8Array): void {
  if (!tokens.some(({ word }) => word.kind === 'mark' && !/^[.,]$/.test(word.text))) return;
  const ticks = [boxesOf(tokens), signsBefore(tokens), signsAfter(tokens)].find((some) => some.length > 0);
  if (!ticks) return;
  const isWord = (at: number) => at < tokens.length && tokens[at].word.kind !== 'mark';
  const startsItem = ({ first }: Tick) => first === 0 || /^[:,;•*-]$/.test(tokens[first - 1].word.text);
  const comesFirst = startsItem(ticks[0]) || ticks.every(({ last }) => isWord(last));
  const isBefore = isWord(ticks[0].last) && comesFirst;

  /** The words that a pair of boxes answers: "Fever [ ] yes [x] no". */
  let question = [0, 0];
  ticks.forEach(({ first, last, isOn }, index) => {
    const [previous, next] = [ticks[index - 1]?.last ?? 0, ticks[index + 1]?.first ?? tokens.length];
    const answer = answers.get(tokens[isBefore ? last : first - 1]?.word.lower);
    const isAnswer = answer !== undefined && (!isBefore || next === last + 1 || isAnswerAt(index - 1));
    if (isAnswer) {
      const asked = isBefore ? [previous + Number(isAnswerAt(index - 1)), first] : [previous, first - 1];
      if (asked[0] < asked[1]) question = asked;
      // Where neither box is ticked, nothing says that it is there.
      if (isOn || !said[question[0]]) said.fill(isOn && answer ? 1 : -1, question[0], question[1]);
      return;
    }
    const stops = (at: number) =>
      /^[;:]$/.test(tokens[at].word.text) || (!isBefore && tokens[at].word.text === ',');
    if (isBefore) for (let at = last; at < next && !stops(at); at++) said[at] = isOn ? 1 : -1;
    else
      for (let at = first - 1; at >= previous && (at === first - 1 || !stops(at)); at--)
        said[at] = isOn ? 1 : -1;
  });

  function isAnswerAt(index: number): boolean {
    return index >= 0 && answers.has(tokens[ticks![index].last]?.word.lower);
  }
}

function boxesOf(tokens: readonly Token[]): Tick[] {
  const ticks: Tick[] = [];
  tokens.forEach(({ word: { text } }, first) => {
    if (tokens[first].word.kind !== 'mark') return;
    if (on.test(text) || off.test(text)) ticks.push({ first, last: first + 1, isOn: on.test(text) });
    if (text !== '[' && text !== '(') return;
    const [inside, after] = [1, 2].map((offset) => tokens[first + offset]?.word.lower ?? '');
    if (/^[\])]$/.test(inside)) ticks.push({ first, last: first + 2, isOn: false });
    else if (/^[\])]$/.test(after) && (boxOn.test(inside) || boxOff.test(inside)))
      ticks.push({ first, last: first + 3, isOn: boxOn.test(inside) });
  });
  // A tick inside brackets is one box.
  return ticks.filter(({ first }, index) => first >= (ticks[index - 1]?.last ?? 0));
}

/** A lone dash before a word is a bullet, so a minus denies only on a line that has a plus, or is in mid-line. */
function signsBefore(tokens: readonly Token[]): Tick[] {
  const ticks = tokens.flatMap(({ word, start, end }, first) => {
    if (!/^[-+−]$/.test(word.text) || !/^\p{L}/u.test(tokens[first + 1]?.word.text ?? '')) return [];
    const [previous, isAttached] = [tokens[first - 1], tokens[first + 1].start === end];
    const startsItem =
      !previous || /^[:,;]$/.test(previous.word.text) || (isAttached && previous.end < start);
    const isShortForm = tokens[first + 1].word.lower === 've';
    return startsItem && !isShortForm
      ? [{ first, last: first + 1, isOn: word.text === '+', isAttached }]
      : [];
  });
  const isTemplate = ticks.some(({ first, isOn, isAttached }) => isOn || (isAttached && first > 0));
  // "- fever, + cough" has a sign on both, and "- cough, +fever" a bullet.
  const hasBullet = ticks[0]?.first === 0 && !ticks[0].isAttached && ticks.some((tick) => tick.isAttached);
  return isTemplate ? ticks.slice(Number(hasBullet && !ticks[0].isOn)) : [];
}

/** "Cough +, fever -". A dash at the end of a line is a sign only where the line has another. */
function signsAfter(tokens: readonly Token[]): Tick[] {
  const ticks = tokens.flatMap(({ word }, first) => {
    const isSign = /^[-+−]$/.test(word.text) && /^(\p{L}|:)/u.test(tokens[first - 1]?.word.text ?? '');
    const endsItem = /^[,;.]?$/.test(tokens[first + 1]?.word.text ?? '');
    return isSign && word.kind === 'mark' && endsItem
      ? [{ first, last: first + 1, isOn: word.text === '+' }]
      : [];
  });
  return ticks.length > 1 ? ticks : [];
}
