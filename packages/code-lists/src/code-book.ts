import { CodeIndex, CodePattern, Hierarchy, knownSystems, parentOf } from '@medvec/codes';
import { compareText, listOf, once, remember } from '@medvec/core';
import type { NameIndex } from '@medvec/text';
import { ConceptFinder, indexNames } from '@medvec/vectors';

/** What a seed stands for. */
export interface Match {
  /** Before their descendants. A code need not be in the book: it may be a category. */
  keys: string[];
  by: 'code' | 'pattern' | 'name';
  /** Where it was typed as codes, so that it also stands for those that the book lacks. */
  pattern?: CodePattern;
}

export interface BookContents {
  keys: Iterable<string>;
  /** Each key that has a label is in the book too. */
  labels?: ReadonlyMap<string, string>;
  /** By default, what the codes' structure shows. */
  hierarchy?: Hierarchy;
}

/** The codes that a list may show: those with a vector, and those that only have a name or enough patients. */
export class CodeBook {
  readonly labels: ReadonlyMap<string, string>;
  readonly hierarchy: Hierarchy;
  readonly names: NameIndex;
  readonly finder: ConceptFinder;
  private readonly keys: Set<string>;
  private readonly codes = once(() => new CodeIndex(this.keys));

  constructor({
    keys,
    labels = new Map(),
    hierarchy = new Hierarchy((key) => listOf(parentOf(key))),
  }: BookContents) {
    this.labels = labels;
    this.hierarchy = hierarchy;
    this.keys = new Set([...keys, ...labels.keys()]);
    this.names = indexNames(this.keys, labels);
    this.finder = new ConceptFinder({ keys: [...this.keys], labels });
  }

  has(key: string): boolean {
    return this.keys.has(key);
  }

  keysOf(pattern: CodePattern): string[] {
    return this.codes().keysOf(pattern);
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

  childrenOf(key: string): string[] {
    return this.children().get(key) ?? [];
  }

  /** Those of these keys and of all below them that are in the book. */
  withDescendants(keys: Iterable<string>): string[] {
    const reached = new Set([...keys].flatMap((key) => [key, ...this.keysOf(CodePattern.of(key))]));
    for (const node of reached) for (const child of this.childrenOf(node)) reached.add(child);
    return [...reached].filter((key) => this.has(key)).sort(compareText);
  }

  /** Reads codes as `CodeIndex` does, or words of a name. Well-formed codes are read even if none is in the book. */
  match(typed: string): Match | undefined {
    const text = typed.trim();
    const pattern = this.codes().read(typed);
    const byPattern = pattern && this.byPattern(pattern);
    const ways = [
      () => byPattern,
      () => this.byKey(text),
      (): Match => ({ keys: text.endsWith('*') ? [] : this.names.equalTo(text), by: 'code' }),
      (): Match => ({ keys: this.names.holding(text), by: 'name' }),
    ];
    for (const way of ways) {
      const match = way();
      if (!match || this.withDescendants(match.keys).length === 0) continue;
      // A node that only a hierarchy has, such as a group's name, is no code of the records.
      const isCode = match.pattern && this.keysOf(match.pattern).length > 0;
      return isCode ? match : { keys: match.keys, by: match.by };
    }
    // Where the system is unknown, any text at all would pass for a code.
    return pattern && this.isOfUsualSystem(pattern) ? byPattern : undefined;
  }

  private byPattern(pattern: CodePattern): Match {
    return pattern.key === undefined
      ? { keys: this.keysOf(pattern), by: 'pattern', pattern }
      : { keys: [pattern.key], by: 'code', pattern };
  }

  /** A node of the hierarchy, or a key as other tools spell it. */
  private byKey(text: string): Match | undefined {
    if (/[*%]$/.test(text)) return undefined;
    const keys = this.children().has(text) ? [text] : this.finder.keysForCode(text);
    return keys.length === 1 ? this.byPattern(CodePattern.of(keys[0])) : undefined;
  }

  private isOfUsualSystem({ system }: CodePattern): boolean {
    return this.finder.systems.includes(system) || knownSystems.includes(system);
  }
}
