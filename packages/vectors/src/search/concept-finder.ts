import { bareCode, canonicalSystem } from '@medvec/codes';
import { compareText, countOf, formatCount, indexKeys, InputError, once, suggest } from '@medvec/core';
import type { Embedding } from '@medvec/core';
import { Lookup } from './lookup.js';

const mostListed = 20;

/** Some concepts, each of which is found by its key, its code in any usual spelling, or words of its label. */
export class ConceptFinder {
  readonly keys: string[];
  readonly labels: Embedding['labels'];
  readonly counts: Embedding['counts'];
  readonly #rowOf = once(() => indexKeys(this.keys));
  readonly #lookup = once(() => new Lookup(this, this.#rowOf()));

  constructor({ keys, labels, counts }: Pick<Embedding, 'keys' | 'labels' | 'counts'>) {
    this.keys = keys;
    this.labels = labels;
    this.counts = counts;
  }

  /** The code systems of the keys, in order of first appearance. */
  get systems(): string[] {
    return this.#lookup().systems;
  }

  /** Every key that the text may stand for, the most frequent first. */
  search(text: string): string[] {
    return this.#lookup().matches(text);
  }

  /** As `search`, but never by label. */
  keysForCode(code: string): string[] {
    return this.#lookup().matches(code, { byLabel: false });
  }

  /** The one key that the text stands for. Where it fits several, the error lists them. */
  find(concept: string): string {
    if (this.#rowOf().has(concept)) return concept;
    const keys = this.search(concept);
    if (keys.length === 1) return keys[0];
    if (keys.length > 1) {
      throw new InputError(
        `"${concept}" fits ${countOf(keys.length, 'concept')}. Give one key:${this.#list(keys)}`,
      );
    }
    const below = this.keys.filter((key) => bareCode(key).startsWith(bareCode(concept))).sort(compareText);
    throw new InputError(
      `No concept has the code ${this.labels?.size ? 'or label ' : ''}"${concept}". ` +
        (this.labels?.size ? '' : 'There are no labels to search. ') +
        (below.length > 0
          ? `These codes start so:${this.#list(below)}`
          : `The keys look like ${this.keys.slice(0, 3).join(', ')}.`),
    );
  }

  /** The place among `keys` of the concept that the text stands for. */
  rowOf(concept: string): number {
    return this.#rowOf().get(this.find(concept))!;
  }

  /** One of `systems`, from any spelling of its name. */
  systemNamed(name: string): string {
    const wanted = canonicalSystem(name);
    const system =
      this.systems.find((own) => own === wanted) ??
      this.systems.find((own) => own.toLowerCase() === wanted.toLowerCase());
    if (!system) throw new InputError(`No key is of the system "${name}". ${suggest(name, this.systems)}`);
    return system;
  }

  #list(keys: readonly string[]): string {
    const lines = keys.slice(0, mostListed).map((key) => `${key}  ${this.labels?.get(key) ?? ''}`.trimEnd());
    if (keys.length > mostListed) lines.push(`and ${formatCount(keys.length - mostListed)} more`);
    return lines.map((line) => `\n  ${line}`).join('');
  }
}
