import type { Example, LabelledDocument } from '@medvec/sdk';
import { readPubTator } from '@medvec/sdk/tables';
import { textOf, tokensOf } from '@medvec/sdk/unstable';
import { Definitions } from '../mentions/definitions.js';
import type { TableRole } from './entry.js';
import type { PhraseRecord } from './phrase-table.js';

/** The documents of a PubTator file, and each mention as an example, with its abbreviations spelt out. */
export async function readLabelledDocuments(path: string, role: TableRole) {
  const documents: LabelledDocument[] = [];
  const examples: Example[] = [];
  const records: PhraseRecord[] = [];
  for await (const { id, text, mentions } of readPubTator(path)) {
    const definitions = new Definitions(text);
    const labelled = mentions.map(({ start, end, concept }) => ({
      start,
      end,
      // `|` parts the items of a list, and `+` the concepts that one name needs.
      concepts: concept.split(/[|+]/).flatMap((one) => (/^\s*(-1)?\s*$/.test(one) ? [] : one.trim())),
    }));
    for (const { start, end, concepts } of labelled) {
      const written = tokensOf(text.slice(start, end)).map((token) => ({
        ...token,
        start: token.start + start,
        end: token.end + start,
      }));
      const spelt = definitions.spellOut(written);
      const phrase = spelt.some(({ written, gloss }) => written ?? gloss)
        ? textOf(spelt)
        : text.slice(start, end);
      if (role !== 'train') examples.push({ phrase, concept: concepts.join('|') });
      // Another document may use the short form without defining it.
      else if (concepts.length > 0)
        for (const own of new Set([phrase, text.slice(start, end)]))
          examples.push({ phrase: own, concept: concepts.join('|') });
    }
    for (const { concept } of examples.slice(records.length)) records.push({ concept, patient: id });
    documents.push({
      text,
      mentions: labelled.flatMap(({ start, end, concepts }) =>
        concepts.map((concept) => ({ start, end, concept })),
      ),
    });
  }
  return { documents, examples, records };
}
