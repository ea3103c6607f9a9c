import { definePlugin, Options, type Reader } from '@medvec/sdk';
import type { Wordings } from '@medvec/sdk/unstable';
import { readNote } from './notes/read-note.js';
import { options, type EnglishOptions } from './options.js';
import { chooseAnswer } from './phrases/choose.js';
import { readPhrase, type PhraseFinding } from './phrases/findings.js';
import { KnownMeanings } from './phrases/meanings.js';
import { rulesOf } from './rules.js';

export function englishReader(own: EnglishOptions = {}): Reader<PhraseFinding> {
  const rules = rulesOf(own);
  const meanings = new WeakMap<Wordings, KnownMeanings>();
  return {
    language: rules.language,
    read: (text, note) => (note ? readNote(rules, text, note) : readPhrase(rules, text)),
    choose(phrase, findings, { ranked, wordings }) {
      if (!meanings.has(wordings)) meanings.set(wordings, new KnownMeanings(rules, wordings));
      return chooseAnswer(phrase, findings, ranked, meanings.get(wordings)!);
    },
  };
}

export const wholeText: Reader = { read: (text) => [{ start: 0, end: text.length }] };

const english = definePlugin({
  kind: 'reader',
  name: 'english',
  description: 'Reads English: denial and other context, direction, lists, abbreviations and synonyms.',
  options,
  create: (own) => englishReader(own),
});

const none = definePlugin({
  kind: 'reader',
  name: 'none',
  description: 'Passes a phrase whole and denies nothing. It knows no abbreviations or synonyms.',
  options: Options({}),
  create: () => wholeText,
});

export default [english, none] as const;
