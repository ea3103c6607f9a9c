import { once } from '@medvec/core';
import { anyCharacter, nestedRange, numberedRange, type Shape } from './code-ranges.js';
import { bareCode, conceptKey, systemOf } from './concept-key.js';
import { knownSystems } from './system-names.js';
import { readCode } from './systems.js';

/** The systems that write a dot after the category, with the length of their longest codes without it. */
const dottedSystems = new Map([
  ['ICD9CM', 5],
  ['ICD9Proc', 4],
  ['ICD10', 5],
  ['ICD10CM', 7],
]);

/** Longer text is no pattern, and a range's work grows with its length. */
const longestPattern = 60;

/** A code with its descendants, a prefix, a range, or a code with wildcards: the codes of one system. */
export class CodePattern {
  /** The code, or the start of one, and all that its structure puts below it. */
  static of(key: string): CodePattern {
    const [system, start] = [systemOf(key), plainCode(key)];
    const open = !start.includes('/') && start.length < longestCode(system);
    return new CodePattern(key, system, [{ start, open }], key);
  }

  /** The code, with nothing below it. */
  static only(key: string): CodePattern {
    return new CodePattern(key, systemOf(key), [{ start: plainCode(key), open: false }], key);
  }

  constructor(
    /** With its system, so that it reads back to the same codes. */
    readonly text: string,
    readonly system: string,
    readonly shapes: readonly Shape[],
    /** Where it is one code or category. */
    readonly key?: string,
  ) {}

  private readonly expression = once(() => {
    const sources = this.shapes.map(
      ({ start, open }) =>
        start.replace(/[^\w\0]/g, '\\$&').replaceAll(anyCharacter, '[^/]') + (open ? '' : '(?:/|$)'),
    );
    return new RegExp(`^(?:${sources.join('|')})`);
  });

  /** A code also stands for itself with any suffix, such as `/high`. */
  readonly fits = (key: string): boolean =>
    this.key !== undefined && !this.shapes[0].open
      ? key === this.key || key.startsWith(`${this.key}/`)
      : systemOf(key) === this.system && this.expression().test(plainCode(key));
}

/** A key's code as shapes spell it. */
export function plainCode(key: string): string {
  const code = bareCode(key).toUpperCase();
  return dottedSystems.has(systemOf(key)) ? code.replace(/^(\w+)\./, '$1') : code;
}

/** The length from which a code has nothing below it. It is 0 where a code's start says nothing of it. */
export function longestCode(system: string): number {
  if (/^atc$/i.test(system)) return 7;
  return dottedSystems.get(system) ?? { ICD10PCS: 7, NDC: 11 }[system] ?? 0;
}

/** How many characters stand before the dot of codes that start so, in a system that writes one. */
export function categoryLength(system: string, start: string): number | undefined {
  if (!dottedSystems.has(system)) return undefined;
  return system === 'ICD9Proc' ? 2 : system === 'ICD9CM' && start.startsWith('E') ? 4 : 3;
}

/** One way to read a text in one system. It is not `asTyped` if that took putting in a dot or a zero. */
export interface PatternReading {
  pattern: CodePattern;
  asTyped: boolean;
}

/** Every way to read a text in a system, the likeliest first. */
export function readingsIn(system: string, written: string): PatternReading[] {
  const patterns = written.length > longestPattern ? [] : [asRange, asWildcards];
  return [asCode, ...patterns].flatMap((read) => read(system, written) ?? []);
}

function asCode(system: string, written: string): PatternReading | undefined {
  // WHO marks some codes with a star, which would pass for the plain code.
  if (written === '' || /[*%]$/.test(written)) return undefined;
  if (!knownSystems.includes(system))
    return { pattern: CodePattern.of(conceptKey(system, written)), asTyped: true };
  // In ICD-10-CM a capital X within a code holds a place, as in T40.1X1A. A small one, or a last one, is a wildcard.
  if (system === 'ICD10CM' && /.x|X$/.test(written)) return undefined;
  if (system === 'ICD10PCS' && written.includes('x')) return undefined;
  const [typed, ...suffix] = written.split('/');
  const code = readCode(system, typed).code ?? upperLevel(system, typed.toUpperCase());
  if (code === undefined || (system === 'ICD10' && /X$/i.test(typed))) return undefined;
  const pattern = CodePattern.of([conceptKey(system, code), ...suffix].join('/'));
  return { pattern, asTyped: code === typed.toUpperCase() };
}

/** The levels that are no codes themselves: a drug in any package, and the start of a procedure's code. */
function upperLevel(system: string, text: string): string | undefined {
  const shape = { NDC: /^\d{9}$/, ICD10PCS: /^\d[0-9A-HJ-NP-Z]{3,5}$/ }[system];
  return shape?.test(text) ? text : undefined;
}

function asWildcards(system: string, written: string): PatternReading | undefined {
  const start = readStart(system, written);
  if (!start?.isWild) return undefined;
  const own = start.plain === '' ? system : systemOf(conceptKey(system, start.plain));
  const shapes = [{ start: start.plain, open: true }];
  // Where the dot is part of the code, `250.x` is 250 and 250.1, but not 2501.
  if (start.plain.endsWith('.')) shapes.push({ start: start.plain.slice(0, -1), open: false });
  return { pattern: new CodePattern(`${own}:${written}`, own, shapes), asTyped: start.asTyped };
}

/** The start of a code, with wildcards as papers and SQL write them: `250*`, `250%`, `250.xx`, `250.x0`, `250._0`. */
function readStart(system: string, written: string) {
  if (system.startsWith('ICD') && longestCode(system) > 0) return readIcdStart(system, written);
  const start = written.replace(/[*%]$|(?<=[.\d])x+$/i, '');
  const [, labeller, product] = (system === 'NDC' && /^(\d{4,5})-(\d{3,4})?-?$/.exec(start)) || [];
  const plain = labeller
    ? labeller.padStart(5, '0') + (product?.padStart(4, '0') ?? '')
    : start.toUpperCase();
  return { plain, isWild: start !== written, asTyped: true };
}

function readIcdStart(system: string, written: string) {
  // X is a letter like any other in ICD-10-PCS, and the first of a chapter in ICD-10.
  const wildcard = system === 'ICD10PCS' ? /[*%?_]|(?<=.)x/g : /[*%?_]|(?<=.)x/gi;
  const marked = written.replace(wildcard, anyCharacter).toUpperCase();
  const [, category, detail] = /^([\w\0]*)(?:\.([\w\0]*))?$/.exec(marked) ?? [];
  if (category === undefined) return undefined;
  const length = categoryLength(system, category);
  const plain = (category + (detail ?? '')).replace(/\0+$/, '');
  const form = system.startsWith('ICD9')
    ? /^[VE]?[\d\0]*$/
    : system === 'ICD10PCS'
      ? /^/
      : /^([A-Z]([\d\0]|A|$)|$)/;
  if (!form.test(plain) || plain.length > longestCode(system)) return undefined;
  if (detail !== undefined && category.length !== length) return undefined;
  const asTyped = detail !== undefined || plain.length <= (length ?? Infinity);
  return { plain, isWild: marked.includes(anyCharacter), asTyped };
}

function asRange(system: string, written: string): PatternReading | undefined {
  const typed = written.split(/\s*[-‐‑–—−]\s*|\s+(?:to|through)\s+/).map(bareCode);
  if (typed.length !== 2 || !typed.every((end) => /^\S*\d\S*$/.test(end))) return undefined;
  const [low, high] = [typed[0], spelledOut(typed[0], typed[1])].map((end) => readEnd(system, end));
  if (!low || !high || (/^atc$/i.test(system) && /^\d/.test(low.plain))) return undefined;
  const own = systemOf(conceptKey(system, low.plain));
  const shapes = (longestCode(own) > 0 ? nestedRange : numberedRange)(own, low.plain, high.plain);
  if (shapes.length === 0) return undefined;
  const pattern = new CodePattern(`${own}:${typed.join('-')}`, own, shapes);
  return { pattern, asTyped: low.asTyped && high.asTyped };
}

/** Papers leave out what the second end shares with the first: `I20-25`, `250.0-.3`. */
function spelledOut(low: string, high: string): string {
  if (high.startsWith('.')) return low.split('.')[0] + high;
  return /^[A-Z]\d/i.test(low) && /^\d\d(\.|$)/.test(high) && /^\w{3}(\.|$)/.test(low) ? low[0] + high : high;
}

function readEnd(system: string, written: string) {
  const start = readStart(system, written);
  if (start?.isWild) return { ...start, plain: start.plain.replace(/\.$/, '') };
  const code = asCode(system, written);
  return code && { plain: code.pattern.shapes[0].start, asTyped: code.asTyped };
}
