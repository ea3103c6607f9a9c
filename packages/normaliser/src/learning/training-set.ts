import { InputError, message, total } from '@medvec/sdk';
import type { Example, Language, Log, NormaliserData } from '@medvec/sdk';
import { compareText, countOf, indexKeys, isReadable, longestPhrase } from '@medvec/sdk/unstable';
import type { ModelServices } from '../services.js';

/** A phrase or a name, with the number of its concept. */
export interface Labelled {
  phrase: string;
  concept: number;
}

/** What a model learns from. */
export interface TrainingSet {
  concepts: { concept: string; name: string }[];
  /** The concepts with examples are numbered first, and there are this many. */
  taught: number;
  examples: Labelled[];
  names: Labelled[];
  /** A concept that training lacks is numbered −1. */
  validation: Labelled[];
  language: Language;
}

/** Numbers the concepts and sorts the rows, so that the order of the user's files changes nothing. */
export async function trainingSetOf(data: NormaliserData, services: ModelServices): Promise<TrainingSet> {
  const { log } = services;
  const shownNames = new Map(data.terminology.toReversed().map(({ concept, name }) => [concept, name]));
  const terms = data.terminology.map(({ concept, name }) => ({ concept, phrase: name }));
  const examples = readableRows(data.examples, 'example', log);
  await services.pause();
  const names = readableRows(terms, 'name', log).filter(
    (row, index, rows) => index === 0 || compareRows(row, rows[index - 1]) !== 0,
  );
  if (examples.length + names.length === 0) {
    throw new InputError('There is nothing to learn from. Give `train` or `terminology` a table with rows.');
  }
  await services.pause();
  const concepts = [...new Set([...examples, ...names].map(({ concept }) => concept))];
  const numbers = indexKeys(concepts);
  const numbered = ({ phrase, concept }: Example) => ({ phrase, concept: numbers.get(concept) ?? -1 });
  return {
    concepts: concepts.map((concept) => ({ concept, name: shownNames.get(concept) ?? concept })),
    taught: new Set(examples.map(({ concept }) => concept)).size,
    examples: examples.map(numbered),
    names: names.map(numbered),
    validation: readableRows(data.validation, 'validation phrase', log).map(numbered),
    language: data.language ?? services.plugins.create('reader', { use: 'english' }, 'reader').language!,
  };
}

/** The set with only these of its examples, and no name of the absent concepts. Every concept keeps its number. */
export function partOf(
  whole: TrainingSet,
  examples: readonly Example[],
  absent: ReadonlySet<string>,
): TrainingSet {
  const numbers = indexKeys(whole.concepts.slice(0, whole.taught).map(({ concept }) => concept));
  return {
    ...whole,
    examples: examples
      .filter(({ phrase }) => isReadable(phrase))
      .sort(compareRows)
      .map(({ phrase, concept }) => ({ phrase, concept: numbers.get(concept)! })),
    names: whole.names.filter(({ concept }) => !absent.has(whole.concepts[concept].concept)),
  };
}

/** The examples, and the names of the concepts that have any. */
export function supervisedRows({ examples, names, taught }: TrainingSet): Labelled[] {
  return [...examples, ...names.filter(({ concept }) => concept < taught)];
}

function readableRows(rows: readonly Example[], what: string, log: Log): Example[] {
  const readable = rows.filter(({ phrase }) => isReadable(phrase));
  if (readable.length < rows.length) {
    const count = total(rows.length - readable.length, what);
    log.warn(
      message`Left out ${count} with no letter or digit, or over ${countOf(longestPhrase, 'character')}.`,
    );
  }
  return readable.sort(compareRows);
}

function compareRows(a: Example, b: Example): number {
  return compareText(a.concept, b.concept) || compareText(a.phrase, b.phrase);
}
