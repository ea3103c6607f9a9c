/** In a shape, any one character. No code holds it. */
export const anyCharacter = '\0';

/** Codes in upper case, and in ICD without their dot: those that fit `start`, and if it is `open` all that go on. */
export interface Shape {
  start: string;
  open: boolean;
}

const digits = '0123456789';
const letters = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';

/**
 * Where ICD-10-CM's code book of 2026 puts letters among digits. After `C4`, `3A` says that C4A follows C43. A run
 * with no digit comes first. Below a category, any other letter comes after 9.
 */
const insertions: [start: RegExp, runs: string[]][] = [
  [/^Q$|^O9$/, ['9A']],
  [/^C4$/, ['3A']],
  [/^C7$/, ['5AB']],
  [/^(D3|I1|Z3)$/, ['6A']],
  [/^I5$/, ['2A']],
  [/^(J4|L98|T80)$/, ['4A']],
  [/^M1$/, ['A']],
  [/^(C84|C9[1236]|D47|M350|N803|S06[^A]+|S068A|T50|Y936)$/, ['8ABCZ']],
  [/^D46$/, ['2ABC', '8Z']],
  [/^(F68|G43|I82|M79|N80|P041|T79)$/, ['7ABCD']],
  [/^G40$/, ['3ABC']],
  [/^(H93|O09|Z91)$/, ['1A']],
  [/^(O35)$/, ['1ABCDEFGH']],
  [/^(W44|Y93)$/, ['7ABCDEFGHIJKL']],
];

function icd10cmOrder(start: string): string {
  if (start === '') return letters;
  const runs = insertions.find(([fitting]) => fitting.test(start))?.[1] ?? [];
  const placed = runs.reduce(
    (order, run) => (digits.includes(run[0]) ? order.replace(run[0], run) : run + order),
    digits,
  );
  return start.length < 3 ? placed : [...new Set(placed + letters)].join('');
}

/** The characters that may follow the start of a code, in the code book's order. */
const orders = new Map<string, (start: string) => string>([
  ['ICD9CM', (start) => (start === '' ? `${digits}VE` : digits)],
  ['ICD9Proc', () => digits],
  ['ICD10', (start) => (start === '' ? letters : digits)],
  ['ICD10CM', icd10cmOrder],
  ['NDC', () => digits],
]);

/** Both ends and all between, with all that is below them. There are none if the ends are the wrong way round. */
export function nestedRange(system: string, low: string, high: string): Shape[] {
  const order = orders.get(system) ?? (() => digits + letters);
  return startsBetween('', low, high, order).map((start) => ({ start, open: true }));
}

/** Where a code's start says nothing of it, as in CPT: `4109` is not between `410` and `414`. */
export function numberedRange(system: string, low: string, high: string): Shape[] {
  if (low.length < high.length && /^\d+$/.test(low + high)) {
    return [
      ...numberedRange(system, low, '9'.repeat(low.length)),
      ...numberedRange(system, '1'.padEnd(low.length + 1, '0'), high),
    ];
  }
  const [from, to] = [low, high].map((end) => end.replace(/\D+$/, ''));
  const suffix = low.slice(from.length);
  if (from.length !== to.length || high.slice(to.length) !== suffix) return [];
  const order = ({ length }: string) =>
    [digits, letters].find((own) => own.includes(from[length])) ?? from[length];
  return startsBetween('', from, to, order).flatMap((start) => {
    const padded = start.padEnd(from.length, anyCharacter) + suffix;
    // CPT's 3074F, a blood pressure, is no surgery between 30000 and 32999.
    const endings = system === 'CPT4' && padded.endsWith(anyCharacter) ? [...digits] : [padded.slice(-1)];
    return endings.map((ending) => ({ start: padded.slice(0, -1) + ending, open: false }));
  });
}

/** The fewest starts that cover a range. `low` and `high` are what is left of its ends after `start`. */
function startsBetween(start: string, low: string, high: string, order: (start: string) => string): string[] {
  if (low === '' && high === '') return [start];
  if (low !== '' && low[0] === high[0])
    return startsBetween(start + low[0], low.slice(1), high.slice(1), order);
  const next = [...order(start)];
  const [first, last] = [low ? next.indexOf(low[0]) : 0, high ? next.indexOf(high[0]) : next.length - 1];
  if (first < 0 || last < 0) return [];
  const rest = (end: string, character: string) => (end[0] === character ? end.slice(1) : '');
  const starts = next
    .slice(first, last + 1)
    .flatMap((character) =>
      startsBetween(start + character, rest(low, character), rest(high, character), order),
    );
  const isWhole = start !== '' && next.every((character) => starts.includes(start + character));
  return isWhole ? [start] : starts;
}
