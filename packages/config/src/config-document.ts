import {
  isAlias,
  isMap,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  Parser,
  parseDocument,
  type Document,
  type Node,
} from 'yaml';
import { formatCount, InputError, messageOf, type Fault, type OptionPath } from '@medvec/core';

/** In characters. */
export const longestConfig = 1_000_000;
const limits = { depth: 64, aliases: 1_000, values: 200_000 };

/** A config as the user gave it, which can say where each of its values stands. */
export interface ConfigDocument {
  value: unknown;
  /** `experiment.yaml:14:21  embeddings.mcemc.trainer.use`, or just the option where there is no file. */
  place: (option: OptionPath) => string;
  /** How far into the file an option stands, for putting faults in order. */
  offset: (option: OptionPath) => number;
  /** A value as it was typed, so that an unquoted `250.00` can keep its zeros. */
  typed: (option: OptionPath) => string | undefined;
}

export function documentOfObject(config: unknown): ConfigDocument {
  return { value: copyWithinLimits(config), place: optionName, offset: () => 0, typed: () => undefined };
}

export function documentOfYaml(written: string, file: string): ConfigDocument {
  // Text copied from a web page has no-break spaces where YAML needs spaces.
  const text = written
    .replace(/\r\n?/g, '\n')
    .replace(/(?:^|[:,{[-])[ \u00a0]+/gm, (gap) => gap.replaceAll('\u00a0', ' '));
  refuseDeepNesting(text, file);
  const lines = new LineCounter();
  const yaml = parseDocument(text, {
    lineCounter: lines,
    prettyErrors: false,
    stringKeys: true,
    merge: true,
  });
  const position = (offset: number) => `${file}:${lines.linePos(offset).line}:${lines.linePos(offset).col}`;
  if (yaml.errors.length > 0) {
    // After the first few, they are mostly echoes.
    const first = yaml.errors.slice(0, 5);
    throw new InputError(first.map((error) => `${position(error.pos[0])}\n  ${error.message}`).join('\n\n'));
  }
  if (!yaml.contents) throw new InputError(`${file} is empty. "medvec init" drafts an experiment.`);

  const offset = (option: OptionPath) => {
    const { key, value, exact } = descend(yaml, option);
    return (exact && isScalar(value) && value.value !== null ? value : (key ?? value))?.range?.[0] ?? 0;
  };
  const typed = (option: OptionPath) => {
    const { value, exact } = descend(yaml, option);
    return exact && isScalar(value) ? value.source : undefined;
  };
  try {
    const value = copyWithinLimits(yaml.toJS({ maxAliasCount: limits.aliases }) ?? {});
    return {
      value,
      offset,
      typed,
      place: (option) => `${position(offset(option))}  ${optionName(option)}`.trimEnd(),
    };
  } catch (error) {
    const message = messageOf(error).replace(
      /^Excessive alias count.*/,
      `A config's aliases may make at most ${formatCount(limits.aliases)} copies of a value.`,
    );
    throw new InputError(`${file}\n  ${message}`, { cause: error });
  }
}

/** One error that gives every fault its place, in the order of the file. */
export function faultsError(document: ConfigDocument, faults: Fault[]): InputError {
  const paragraphs = faults
    .toSorted((a, b) => document.offset(a.option) - document.offset(b.option))
    .map(({ option, message }) => placeMessage(document, option, message));
  return new InputError([...new Set(paragraphs)].join('\n\n'));
}

export function placeMessage(document: ConfigDocument, option: OptionPath, message: string): string {
  return `${document.place(option) || 'config'}\n${message.replace(/^/gm, '  ')}`;
}

function optionName(option: OptionPath): string {
  return option
    .map((step, i) => (typeof step === 'number' ? `[${step}]` : i > 0 ? `.${step}` : step))
    .join('');
}

/** Follows an option as far as the file goes. */
function descend(yaml: Document, option: OptionPath): { key?: Node; value?: Node; exact: boolean } {
  let found: { key?: Node; value?: Node } = { value: yaml.contents ?? undefined };
  for (const step of option) {
    const { value } = found;
    const parent = isAlias(value) ? value.resolve(yaml) : value;
    const child = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && key.value === String(step))
      : isSeq(parent) &&
        typeof step === 'number' &&
        step < parent.items.length && { value: parent.items[step] };
    if (!child) return { ...found, exact: false };
    found = child as typeof found;
  }
  return { ...found, exact: true };
}

/** The YAML library recurses, so depth is measured first on its flat stream of tokens. */
function refuseDeepNesting(text: string, file: string): void {
  const parser = new Parser();
  for (const token of new Lexer().lex(text)) {
    Array.from(parser.next(token));
    if (parser.stack.length > limits.depth) {
      throw new InputError(`${file}\n  A config may nest at most ${limits.depth} levels deep.`);
    }
  }
}

/** Unshares what aliases share, since resolving writes into the copy. An alias may even contain itself. */
function copyWithinLimits(config: unknown): unknown {
  let values = 0;
  const copy = (value: unknown, depth: number): unknown => {
    if (depth > limits.depth) throw new InputError(`A config may nest at most ${limits.depth} levels deep.`);
    if (++values > limits.values) {
      throw new InputError(`A config may expand to at most ${formatCount(limits.values)} values.`);
    }
    if (Array.isArray(value)) return value.map((item) => copy(item, depth + 1));
    if (typeof value !== 'object' || value === null) return value;
    const entries = Object.entries(value).filter(([, item]) => item !== undefined);
    return Object.fromEntries(entries.map(([key, item]) => [key, copy(item, depth + 1)]));
  };
  return copy(config, 0);
}
