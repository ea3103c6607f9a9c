import { once, remember, tokensOf, wordSet, type Token } from '@medvec/sdk/unstable';
import type { Effect } from './context.js';
import { noteTriggers, wordClasses } from './tables/note-triggers.js';
import { triggers } from './tables/triggers.js';

export interface Trigger extends Effect {
  /** In tokens. */
  length: number;
}

type Rows = readonly [Partial<Effect>, string][];

/** All the runs of words that a pattern stands for. */
function expand(pattern: string): string[] {
  const innermost = /\(([^()]*)\)/.exec(pattern);
  if (!innermost) return [pattern.trim().replace(/\s+/g, ' ')];
  const choices = innermost[1].split('|').flatMap((choice) => expand(pattern.replace(innermost[0], choice)));
  return [...new Set(choices)];
}

interface Node {
  children: Map<string, Node>;
  effect?: Effect;
  /** The table that the effect is from. Of two triggers of one length, the later table's counts. */
  table: number;
}

const newNode = (): Node => ({ children: new Map(), table: -1 });
const longestGap = 5;
/** One of these, or a word in -ly, may stand inside a trigger: "was also negative". */
const adverbs = wordSet('also again still ever all both then later');
const isAdverb = (word: string) => adverbs.has(word) || /^(?!fami|ju|on|ear).{3,}(?<!a)ly$/.test(word);

const classesOf = new Map<string, string[]>();
for (const [name, words] of Object.entries(wordClasses))
  for (const word of wordSet(words)) remember(classesOf, word, () => []).push(`#${name}`);
const [year, number, none] = [['#year', '#number'], ['#number'], [] as string[]];

/** The built-in triggers and a user's, in a trie of their words. */
export class Triggers {
  private readonly root = newNode();

  /** @param own Each replaces any built-in trigger of the same words. */
  constructor(
    private readonly own: Rows,
    builtIn: readonly Rows[] = [triggers],
  ) {
    builtIn.forEach((rows, table) => {
      for (const [effect, patterns] of rows)
        for (const text of patterns.split(',').flatMap(expand)) this.add(text.split(' '), effect, table);
    });
    for (const [effect, text] of own) {
      const words = tokensOf(text).map(({ word }) => word.lower);
      this.add(words, effect, builtIn.length);
    }
  }

  readonly inNotes = once((): Triggers => new Triggers(this.own, [triggers, noteTriggers]));

  /** The longest trigger that starts at a token and ends before `limit`. */
  at(tokens: readonly Token[], at: number, limit = tokens.length): Trigger | undefined {
    const { lower } = tokens[at].word;
    if (!this.root.children.has(lower) && classesFor(lower).length === 0) return undefined;
    let best: Node | undefined;
    let end = at;
    const follow = (node: Node | undefined, next: number): void => {
      if (!node) return;
      if (node.effect && (next > end || (next === end && node.table > best!.table)))
        [best, end] = [node, next];
      const { children } = node;
      if (children.size === 0) return;
      if (next === tokens.length || tokens[next].word.kind === 'mark') follow(children.get('#end'), next);
      if (next >= limit) return;
      const { lower, kind } = tokens[next].word;
      for (const key of [lower, ...classesFor(lower)]) follow(children.get(key), next + 1);
      if (kind !== 'mark') follow(children.get('_'), next + 1);
      const afterGap = children.get('…');
      for (let to = next; afterGap && to <= Math.min(limit - 1, next + longestGap); to++) {
        follow(afterGap, to);
        if (tokens[to].word.kind === 'mark' && !/^[,'-]$/.test(tokens[to].word.text)) break;
      }
      if (next > at && next + 1 < limit && !children.has(lower) && isAdverb(lower))
        follow(children.get(tokens[next + 1].word.lower), next + 2);
    };
    follow(this.root, at);
    if (at === 0 || tokens[at - 1].word.kind === 'mark') follow(this.root.children.get('#start'), at);
    return best && { ...best.effect!, length: end - at };
  }

  private add(words: string[], { isBrief, isAdjacent, ...bits }: Partial<Effect>, table: number): void {
    const node = words.reduce((parent, word) => remember(parent.children, word, newNode), this.root);
    if (node.table < table) node.effect = { forward: 0, backward: 0, either: 0, opening: 0, closes: 0 };
    node.table = table;
    for (const field of Object.keys(bits) as (keyof typeof bits)[]) node.effect![field] |= bits[field]!;
    Object.assign(node.effect!, isBrief && { isBrief }, isAdjacent && { isAdjacent });
  }
}

function classesFor(word: string): string[] {
  if (word[0] > '9' || word[0] < '0') return classesOf.get(word) ?? none;
  return /^(19|20)\d\d$/.test(word) ? year : number;
}
