import { compareText, InputError, remember } from '@medvec/core';
import { CodePattern, plainCode, readingsIn, type PatternReading } from './code-pattern.js';
import { anyCharacter } from './code-ranges.js';
import { bareCode, systemOf } from './concept-key.js';
import { canonicalSystem, knownSystems } from './system-names.js';

/** Reads what a person types for a group of codes, and finds those among its keys. */
export class CodeIndex {
  private readonly keys: ReadonlySet<string>;
  private readonly bySystem = new Map<string, { key: string; plain: string }[]>();

  constructor(keys: Iterable<string> = []) {
    this.keys = new Set(keys);
    for (const key of this.keys)
      remember(this.bySystem, systemOf(key), () => []).push({ key, plain: plainCode(key) });
    for (const codes of this.bySystem.values()) codes.sort((a, b) => compareText(a.plain, b.plain));
  }

  /**
   * Reads a code or category (`428`), a prefix (`250*`), a range (`410-414`) or wildcards (`250.x0`). Text that names
   * its system need fit no key. Other text is of the one system in which it fits some, and an error if there are two.
   */
  read(typed: string): CodePattern | undefined {
    const text = typed.trim();
    const exact = [typed, text].find((key) => this.keys.has(key));
    if (exact !== undefined) return CodePattern.of(exact);
    const system = this.systemNamed(systemOf(text));
    if (system === '') return this.readBare(text);

    const readings = readingsIn(system, bareCode(text).trim());
    const fitting = readings.find(({ pattern }) => this.keysOf(pattern).length > 0);
    if (fitting || knownSystems.includes(system)) return (fitting ?? readings[0])?.pattern;
    // A code may hold a colon, as HP:0002648 does. Any text is a code of a private system, so that comes last.
    return this.readBare(text) ?? readings.at(-1)?.pattern;
  }

  /** The keys that fit, in no set order. */
  keysOf(pattern: CodePattern): string[] {
    const codes = this.bySystem.get(pattern.system) ?? [];
    const found = new Set<string>();
    for (const start of new Set(pattern.shapes.map((shape) => shape.start.split(anyCharacter)[0]))) {
      for (let at = firstFrom(codes, start); codes[at]?.plain.startsWith(start); at++)
        if (pattern.fits(codes[at].key)) found.add(codes[at].key);
    }
    return [...found];
  }

  private systemNamed(name: string): string {
    const wanted = canonicalSystem(name);
    if (this.bySystem.has(wanted)) return wanted;
    return [...this.bySystem.keys()].find((own) => own.toLowerCase() === wanted.toLowerCase()) ?? wanted;
  }

  private readBare(text: string): CodePattern | undefined {
    if (/^[*%?_.\s]*$/.test(text)) return undefined;
    const readings = [...this.bySystem.keys()].filter(Boolean).flatMap((system) => readingsIn(system, text));
    const fitting = readings.filter(({ pattern }) => this.keysOf(pattern).length > 0);
    const typed = fitting.filter(({ asTyped }) => asTyped);
    // 410-414 is as ICD-9 prints its diagnoses. That no patient has one does not make it the procedures 41.0 to 41.4.
    const printed = readings.filter(isIcdAsPrinted).map(({ pattern }) => pattern);
    if (typed.length === 0 && printed.length > 0) {
      const isSure = printed.every(({ system, key }) => system === printed[0].system && key === undefined);
      return isSure ? printed[0] : undefined;
    }
    const found = (typed.length > 0 ? typed : fitting).map(({ pattern }) => pattern);
    const systems = [...new Set(found.map(({ system }) => system))];
    if (systems.length <= 1) return found[0];
    throw new InputError(
      `"${text}" fits codes of ${systems.join(' and ')}. Name the system, as in "${systems[0]}:${text}".`,
    );
  }
}

function isIcdAsPrinted({ pattern, asTyped }: PatternReading): boolean {
  return asTyped && /^ICD(9|10(CM)?$)/.test(pattern.system) && /^\w?\d/.test(bareCode(pattern.text));
}

function firstFrom(codes: readonly { plain: string }[], start: string): number {
  let [low, high] = [0, codes.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (compareText(codes[middle].plain, start) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}
