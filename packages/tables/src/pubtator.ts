import { InputError, type LabelledDocument } from '@medvec/core';
import { firstLinesOf } from './file-start.js';
import { readLines } from './text.js';

export interface PubTatorDocument extends LabelledDocument {
  id: string;
  /** `concept` is `D001943|D010051` where a mention has several, or has `+` where the corpus does. */
  mentions: { start: number; end: number; concept: string }[];
}

const passage = /^([^|\t]+)\|([ta])\|(.*)$/s;
/** What the corpora write where a mention could not be given a concept. */
const noConcept = /^(-1?|None)?$/;

/** Whether a file starts with an article's title, as `10192393|t|…`. */
export async function isPubTator(path: string): Promise<boolean> {
  return /^[\w.:-]+\|t\|/.test((await firstLinesOf(path))[0] ?? '');
}

/** Each article's title and abstract, joined by a space as the offsets count them, and its mentions. */
export async function* readPubTator(path: string, signal?: AbortSignal): AsyncGenerator<PubTatorDocument> {
  let document: PubTatorDocument | undefined;
  let number = 0;
  const fault = (message: string) => new InputError(`${path}:${number}: ${message}`);
  for await (const line of readLines(path, { signal })) {
    number++;
    if (!line.trim()) continue;
    const [, id, part, text] = passage.exec(line.trimStart()) ?? [];
    if (part === 't') {
      if (document) yield document;
      document = { id, text, mentions: [] };
      continue;
    }
    const [owner, from, to, written, , concepts = ''] = line.split('\t').map((cell) => cell.trim());
    if (document?.id !== (id ?? owner)) {
      throw fault('This is neither a title, such as 123|t|…, nor a line of the article above it.');
    }
    if (part === 'a') document.text += ` ${text}`;
    // A line with no offsets is a relation between two concepts.
    else if (/^\d+$/.test(from) || written === undefined) {
      const [start, end] = [Number(from), Number(to)];
      if (
        !(start < end && end <= document.text.length) ||
        !isAlike(document.text.slice(start, end), written)
      ) {
        throw fault(
          "This mention's offsets do not cut its words out of the title and abstract. Was the text edited?",
        );
      }
      const concept = conceptsIn(concepts);
      if (concept) document.mentions.push({ start, end, concept });
    }
  }
  if (document) yield document;
}

/** BioRED parts ids with commas, and PubTator's genes with semicolons. MedMentions may put `UMLS:` before a CUI. */
function conceptsIn(cell: string): string {
  return cell
    .split(/[,;]/)
    .map((id) => id.trim().replace(/\bUMLS(?:_CUI)?:(?=C\d{7})/gi, ''))
    .filter((id) => !noConcept.test(id))
    .join('|');
}

/** Published corpora drop quotes and other marks from the words of some mentions. */
function isAlike(cut: string, written = ''): boolean {
  const letters = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, '');
  return letters(cut) === letters(written);
}
