import {
  bareCode,
  canonicalKey,
  categoryOf,
  conceptKey,
  readCode,
  systemOf,
  type Hierarchy,
} from '@medvec/codes';
import { compareText, InputError, once, remember } from '@medvec/core';
import type { ConceptSpace } from '@medvec/vectors';
import { Names } from './names.js';

/** What a seed stands for, before its descendants. */
export interface Match {
  keys: string[];
  by: 'code' | 'pattern' | 'name';
}

/** `250*`, and as papers and SQL write it: `250.x`, `250.xx`, `250%`. */
const wildcard = /(?:\.?[*%]|\.x+|(?<=\d)x+)$/i;
const undotted = (code: string) => code.replace('.', '').toUpperCase();

/** The codes that a list may hold: those with a vector, and those that only have a name. */
export class CodeBook {
  readonly names: Names;
  private readonly keys: Set<string>;
  private readonly systems: string[];

  constructor(
    private readonly space: ConceptSpace,
    readonly hierarchy: Hierarchy,
    labels: ReadonlyMap<string, string>,
  ) {
    this.keys = new Set([...space.keys, ...labels.keys()]);
    this.systems = [...new Set([...this.keys].map(systemOf))].filter(Boolean);
    this.names = new Names(this.keys, new Map([...labels, ...(space.labels ?? [])]));
  }

  has(key: string): boolean {
    return this.keys.has(key);
  }

  private readonly children = once(() => {
    const children = new Map<string, string[]>();
    const nodes = new Set(this.keys);
    for (const node of nodes) {
      for (const parent of this.hierarchy.parentsOf(node)) {
        remember(children, parent, () => []).push(node);
        nodes.add(parent);
      }
    }
    return children;
  });

  /** Those of these keys and of all below them that are in the book. */
  withDescendants(keys: Iterable<string>): string[] {
    const reached = new Set(keys);
    for (const node of reached) for (const child of this.children().get(node) ?? []) reached.add(child);
    return [...reached].filter((key) => this.has(key)).sort(compareText);
  }

  /** Reads a code, a prefix, a range or words of a name. A code may be a category that is not itself in the book. */
  match(typed: string): Match | undefined {
    const text = typed.trim();
    const ways: [Match['by'], () => string[]][] = [
      ['code', () => this.byCode(typed)],
      ['pattern', () => this.byRange(text)],
      ['pattern', () => this.byPrefix(text)],
      ['code', () => this.names.equalTo(text)],
      ['name', () => this.names.holding(text)],
    ];
    for (const [by, way] of ways) {
      const keys = way();
      if (keys.length > 0) return { keys, by };
    }
    return undefined;
  }

  private byCode(typed: string): string[] {
    const isNode = (key: string) => this.has(key) || this.children().has(key);
    if (isNode(typed)) return [typed];
    // WHO marks some codes with a star, which would pass for the plain code.
    if (/[*%]\s*$/.test(typed)) return [];
    const read = [undefined, ...this.systems]
      .flatMap((system) => canonicalKey(typed, system) ?? [])
      .filter(isNode);
    const keys = [...new Set([...this.space.keysForCode(typed), ...read])];
    const asTyped = keys.filter((key) => bareCode(key).toUpperCase() === typed.trim().toUpperCase());
    const found = asTyped.length > 0 ? asTyped : keys;
    if (found.length <= 1) return found;
    const lines = found.map((key) => `\n  ${key}  ${this.names.of(key) ?? ''}`.trimEnd());
    throw new InputError(`"${typed}" fits ${found.length} concepts. Give one key:${lines.join('')}`);
  }

  private byPrefix(text: string): string[] {
    if (!wildcard.test(text)) return [];
    const [systems, written] = this.systemsOf(text);
    const prefix = written.replace(/[*%]$|(?<=\.|\d)x+$/i, '').toUpperCase();
    const category = prefix.replace(/\.$/, '');
    if (prefix === '' && written === text) return [];
    const starting = (fits: (code: string) => boolean) =>
      [...this.keys].filter((key) => systems.includes(systemOf(key)) && fits(bareCode(key).toUpperCase()));
    const found = starting((code) => code.startsWith(prefix) || code === category);
    if (found.length > 0 || prefix.includes('.')) return ofOneSystem(text, found);
    return ofOneSystem(
      text,
      starting((code) => undotted(code).startsWith(prefix.replaceAll('-', ''))),
    );
  }

  /** Both ends are included, with all that is below them. */
  private byRange(text: string): string[] {
    const [systems, written] = this.systemsOf(text);
    const ends = written.split(/\s*[-–—]\s*/).map((end) => bareCode(end).replace(wildcard, ''));
    if (ends.length !== 2 || !ends.every((end) => /^\S*\d\S*$/.test(end))) return [];
    const ranges = systems.flatMap((system) => {
      const [low, high] = ends.map((end) => readCode(system, end).code);
      return low && high ? [{ system, low, high }] : [];
    });
    const asTyped = ranges.filter(({ low, high }) => `${low} ${high}` === ends.join(' ').toUpperCase());
    const within = (own: typeof ranges) =>
      own.flatMap(({ system, low, high }) => {
        // Where a code's start is not its category, 4109 is not between 410 and 414.
        const isNested = categoryOf(conceptKey(system, low)) !== undefined;
        return [...this.keys].filter((key) => {
          const [code] = systemOf(key) === system ? bareCode(key).split('/') : [];
          if (code === undefined) return false;
          if (isNested) return code >= low && code.slice(0, high.length) <= high;
          return (
            compareNumbered(low, code) <= 0 && compareNumbered(code, high) <= 0 && sameForm(code, low, high)
          );
        });
      });
    const found = within(asTyped);
    const isTypedAsPublished = asTyped.some(({ system, low }) => categoryOf(conceptKey(system, low)));
    return ofOneSystem(text, found.length > 0 || isTypedAsPublished ? found : within(ranges));
  }

  /** The systems that a text may be of, and what follows the name of one. */
  private systemsOf(text: string): [systems: string[], rest: string] {
    const named = systemOf(text).trim();
    return named ? [[this.space.systemNamed(named)], bareCode(text).trim()] : [this.systems, text];
  }
}

function compareNumbered(a: string, b: string): number {
  return a.length - b.length || compareText(a, b);
}

/** Keeps CPT's `9921F` out of `99201-99215`. */
function sameForm(code: string, ...ends: string[]): boolean {
  const formOf = (text: string) => text.replace(/\d+/g, '0').replace(/\p{L}+/gu, 'A');
  return ends.some((end) => formOf(end) === formOf(code));
}

function ofOneSystem(text: string, keys: string[]): string[] {
  const systems = [...new Set(keys.map(systemOf))];
  if (systems.length <= 1) return keys;
  throw new InputError(
    `"${text}" fits codes of ${systems.join(' and ')}. Name the system, as in "${systems[0]}:${text}".`,
  );
}
