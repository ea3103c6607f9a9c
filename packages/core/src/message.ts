import { countOf, formatCount } from './wording.js';

/** A count of something in the records, such as patients or rows, and the noun that follows it. */
export interface Total {
  count: number;
  noun?: string;
  plural?: string;
}

export type MessagePart = string | Total;

/** A sentence that carries its counts as values, so that the gate can mask them. As a string, it is exact. */
export interface Message {
  readonly parts: readonly MessagePart[];
  toString(): string;
}

/** `total(2, 'row')` reads `2 rows` on the terminal, and `fewer than 11 rows` in the report. */
export function total(count: number, noun?: string, plural?: string): Total {
  return { count, noun, plural };
}

/** A template whose `total`s stay values. Any other value is taken as text, and a message as its parts. */
export function message(texts: TemplateStringsArray, ...values: (MessagePart | Message | number)[]): Message {
  const partsOf = (value: (typeof values)[number] = '') =>
    typeof value !== 'object' ? String(value) : 'parts' in value ? value.parts : value;
  return messageFrom(texts.flatMap((text, at) => [text, partsOf(values[at])].flat()));
}

export function messageFrom(given: readonly MessagePart[]): Message {
  const parts: MessagePart[] = [];
  for (const part of given) {
    const last = parts.at(-1);
    if (typeof part === 'string' && typeof last === 'string') parts[parts.length - 1] = last + part;
    else if (part !== '') parts.push(part);
  }
  return { parts, toString: () => parts.map(exactly).join('') };
}

function exactly(part: MessagePart): string {
  if (typeof part === 'string') return part;
  return part.noun ? countOf(part.count, part.noun, part.plural) : formatCount(part.count);
}
