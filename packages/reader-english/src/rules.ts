import type { Language } from '@medvec/sdk';
import { canonicalForm, joinersOf, wordOf, wordSet } from '@medvec/sdk/unstable';
import type { Effect } from './context.js';
import { triggerKinds, type EnglishOptions } from './options.js';
import { abbreviations } from './tables/abbreviations.js';
import { synonyms } from './tables/synonyms.js';
import { wordLists, type WordList } from './tables/words.js';
import { Triggers } from './triggers.js';

type WordSets = Record<WordList, ReadonlySet<string>>;

/** The tables, with a user's rows, in the form in which they are looked up. */
export interface Rules extends WordSets {
  triggers: Triggers;
  lackStems: ReadonlySet<string>;
  joiners: ReadonlySet<string>;
  language: Language;
}

export function rulesOf(own: EnglishOptions): Rules {
  const sets = {} as WordSets;
  for (const name of Object.keys(wordLists) as WordList[]) {
    const added = own.words?.[name]?.map((word) => wordOf(word).lower) ?? [];
    sets[name] = new Set([...wordSet(wordLists[name].words), ...added]);
  }
  const triggers = Object.entries(own.triggers ?? {}).flatMap(([kind, texts]) =>
    texts.map((text): [Partial<Effect>, string] => [
      triggerKinds[kind as keyof typeof triggerKinds].effect,
      text,
    ]),
  );
  const shortForms = Object.entries(own.abbreviations ?? {}).map(
    ([short, long]) => [canonicalForm(short), long] as const,
  );
  const entryOf = (text: string) => canonicalForm(text.replace(/-$/, '')) + (text.endsWith('-') ? '-' : '');
  const language = {
    abbreviations: { ...abbreviations, ...Object.fromEntries(shortForms) },
    synonyms: [...synonyms, ...(own.synonyms ?? []).map((group) => group.map(entryOf))],
    lookalikes: [...sets.lookalikes],
    conjunctions: [...sets.conjunctions],
    modifiers: [...sets.modifiers],
    ordinaryWords: [...sets.ordinaryWords],
    genericWords: [...sets.genericWords],
    orderWords: [...sets.orderWords],
  };
  return {
    ...sets,
    triggers: new Triggers(triggers),
    lackStems: new Set([...sets.lacks].map((word) => wordOf(word).stem)),
    joiners: joinersOf(language),
    language,
  };
}
