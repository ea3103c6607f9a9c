import { remember } from '@medvec/sdk';
import { tokensOf, type Token } from '@medvec/sdk/text';
import type { Effect } from './context.js';
import { triggers } from './tables/triggers.js';

export interface Trigger extends Effect {
  words: string[];
}

/** All the runs of words that a pattern stands for. */
function expand(pattern: string): string[] {
  const innermost = /\(([^()]*)\)/.exec(pattern);
  if (!innermost) return [pattern.trim().replace(/\s+/g, ' ')];
  const choices = innermost[1].split('|').flatMap((choice) => expand(pattern.replace(innermost[0], choice)));
  return [...new Set(choices)];
}

interface Node {
  children: Map<string, Node>;
  trigger?: Trigger;
}

const noEffect = { forward: 0, backward: 0, closes: 0 };

/** The built-in triggers and a user's, in a trie of their words. */
export class Triggers {
  private readonly root: Node = { children: new Map() };

  /** @param own Each replaces any built-in trigger of the same words. */
  constructor(own: readonly [Partial<Effect>, string][]) {
    for (const [effect, patterns] of triggers)
      for (const text of patterns.split(',').flatMap(expand)) this.add(text.split(' '), effect);
    const rows = own.map(([effect, text]) => ({
      effect,
      words: tokensOf(text).map(({ word }) => word.lower),
    }));
    for (const { words } of rows) this.nodeOf(words).trigger = undefined;
    for (const { words, effect } of rows) this.add(words, effect);
  }

  /** The longest trigger that starts at a token and ends before `limit`. */
  at(tokens: readonly Token[], at: number, limit = tokens.length): Trigger | undefined {
    let node: Node | undefined = this.root;
    let longest: Trigger | undefined;
    for (let next = at; node && next < limit; next++) {
      node = node.children.get(tokens[next].word.lower);
      longest = node?.trigger ?? longest;
    }
    return longest;
  }

  private add(words: string[], effect: Partial<Effect>): void {
    const trigger = (this.nodeOf(words).trigger ??= { words, ...noEffect });
    for (const field of ['forward', 'backward', 'closes'] as const) trigger[field] |= effect[field] ?? 0;
  }

  private nodeOf(words: string[]): Node {
    return words.reduce(
      (parent, word) => remember(parent.children, word, (): Node => ({ children: new Map() })),
      this.root,
    );
  }
}
