import { InputError } from '@medvec/core';
import { firstLinesOf } from '@medvec/tables';
import type { ReadingServices } from './services.js';

export interface OboTerm {
  id: string;
  name: string | undefined;
  namespace: string | undefined;
  /** Without those whose type marks them as discarded. */
  synonyms: { text: string; scope: 'EXACT' | 'NARROW' | 'BROAD' | 'RELATED' }[];
  /** The ids that it `is_a`. */
  parents: string[];
  alternativeIds: string[];
  isObsolete: boolean;
  replacedBy: string[];
}

const escapes = new Map([
  ['n', ' '],
  ['t', ' '],
  ['W', ' '],
]);

/** How ontologies name or describe a type of synonym that is kept only for the record. */
const discarded = /obsolet|discard|deprecat|retired|exclude/i;
const mostQuotes = 100;

/** By its name, or else by its first line that is no comment. */
export async function isOboFile(path: string): Promise<boolean> {
  if (/\.obo(\.gz)?$/i.test(path)) return true;
  const first = (await firstLinesOf(path, 20)).find((line) => !line.startsWith('!'));
  return /^(format-version:|\[Term\]$)/.test(first ?? '');
}

/** The terms of an OBO 1.2 or 1.4 file, obsolete ones too. Stanzas with one id are one term. */
export async function readObo(path: string, { tables }: Pick<ReadingServices, 'tables'>): Promise<OboTerm[]> {
  const terms = new Map<string, OboTerm>();
  const synonymTypes = new Map<string, string>();
  let stanza: { line: number; tags: [tag: string, value: string, line: number][] } | undefined;
  let namespace: string | undefined;
  let number = 0;
  const fault = (line: number, message: string) => new InputError(`${path}:${line}: ${message}`);

  function finish(): void {
    if (!stanza) return;
    const id = plain(stanza.tags.find(([tag]) => tag === 'id')?.[1] ?? '');
    if (!id) throw fault(stanza.line, 'This term has no id. Was the file cut short?');
    const term = terms.get(id) ?? {
      id,
      name: undefined,
      namespace,
      synonyms: [],
      parents: [],
      alternativeIds: [],
      isObsolete: false,
      replacedBy: [],
    };
    terms.set(id, term);
    for (const [tag, value, line] of stanza.tags) {
      if (tag === 'name') term.name ??= plain(value);
      else if (tag === 'namespace') term.namespace = plain(value);
      else if (tag === 'is_a') term.parents.push(plain(value));
      else if (tag === 'alt_id') term.alternativeIds.push(plain(value));
      else if (tag === 'replaced_by') term.replacedBy.push(plain(value));
      else if (tag === 'is_obsolete') term.isObsolete = plain(value) === 'true';
      else if (/^(exact_|narrow_|broad_|related_)?synonym$/.test(tag)) {
        const synonym = splitSynonym(value);
        if (!synonym)
          throw fault(line, 'A synonym must stand in double quotes, with a backslash before any inside it.');
        const { text, type = '' } = synonym;
        const scope = /^(EXACT|NARROW|BROAD)/.exec(tag.toUpperCase())?.[1] ?? synonym.scope ?? 'RELATED';
        if (!discarded.test(`${type} ${synonymTypes.get(type) ?? ''}`))
          term.synonyms.push({ text: unescaped(text), scope: scope as 'EXACT' });
      }
    }
  }

  for await (const written of tables.lines(path)) {
    number++;
    const line = written.trim();
    if (!line || line.startsWith('!')) continue;
    if (/^\[\w+\]/.test(line)) {
      finish();
      stanza = line.startsWith('[Term]') ? { line: number, tags: [] } : undefined;
      continue;
    }
    const colon = line.indexOf(':');
    if (colon < 1) throw fault(number, 'This is not a line of an OBO file, such as "name: Fever".');
    const [tag, value] = [line.slice(0, colon), line.slice(colon + 1).trim()];
    if (tag === 'default-namespace') namespace = plain(value);
    if (tag === 'synonymtypedef') synonymTypes.set(value.split(/\s/, 1)[0], value);
    stanza?.tags.push([tag, value, number]);
  }
  finish();
  if (terms.size === 0)
    throw new InputError(`${path} has no [Term]. OWL and JSON ontologies are published as .obo too.`);
  return [...terms.values()];
}

/** A value without its qualifiers and its comment. A chemical's name may hold braces of its own. */
function plain(value: string): string {
  const endsInBrace = /\}\s*(!|$)/.test(value);
  for (const { 0: mark, index } of value.matchAll(/\\.|!|\{\s?[\w:/.#-]+\s?=/g))
    if (mark === '!' || (mark[0] === '{' && endsInBrace)) return unescaped(value.slice(0, index));
  return unescaped(value);
}

/** What may follow a synonym's text: a scope and a type, or else only references, qualifiers and a comment. */
const afterSynonym = [
  /\s*(?<scope>EXACT|NARROW|BROAD|RELATED)(?:\s+(?<type>[^\s"[{!]+))?\s*(?:[[{!]|$)/y,
  /\s*(?:(?:(?<type>[^\s"[{!]+)\s*)?\[[^\]]*\]\s*)?(?:\{\s?[\w:/.#-]+\s?=|![^"]*$|$)/y,
];

/** Some files leave the quotes inside a synonym bare, so its end is the quote that the rest of the line can follow. */
function splitSynonym(value: string): { text: string; scope?: string; type?: string } | undefined {
  if (!value.startsWith('"')) return undefined;
  const quotes = [...value.matchAll(/\\.|"/g)].filter(([mark]) => mark === '"').slice(1, mostQuotes);
  for (const tail of afterSynonym) {
    for (const { index } of quotes) {
      tail.lastIndex = index + 1;
      const found = tail.exec(value);
      if (found) return { text: value.slice(1, index), ...found.groups };
    }
  }
  return undefined;
}

function unescaped(text: string): string {
  return text.replace(/\\(.)/g, (_, character: string) => escapes.get(character) ?? character).trim();
}
