import { remember } from '@medvec/sdk/unstable';
import type { ModelServices } from '../services.js';
import type { Links } from './kernel-machine.js';
import { supervisedRows, type Labelled, type TrainingSet } from './training-set.js';

/** The distinct texts of a training set. Every part of its examples keeps these numbers, and so shares one index. */
export interface TextTable {
  texts: string[];
  /** The examples, and the names of their concepts, come first, and there are this many. */
  supports: number;
  linksOf: (rows: readonly Labelled[]) => Links;
}

export async function textTableOf(
  training: TrainingSet,
  textOf: (phrase: string) => string,
  services: ModelServices,
): Promise<TextTable> {
  const ofText = new Map<string, number>();
  const ofPhrase = new Map<string, number>();
  const add = ({ phrase }: Labelled) =>
    remember(ofPhrase, phrase, () => remember(ofText, textOf(phrase), () => ofText.size));
  await services.each('Reading the examples', supervisedRows(training), add);
  const supports = ofText.size;
  await services.each('Reading the names', training.names, add);

  function linksOf(rows: readonly Labelled[]): Links {
    const places = new Map<number, number>();
    const [texts, classes, counts] = [0, 1, 2].map(() => new Uint32Array(rows.length));
    for (const { phrase, concept } of rows) {
      const text = ofPhrase.get(phrase)!;
      const place = remember(places, text * training.concepts.length + concept, () => places.size);
      [texts[place], classes[place]] = [text, concept];
      counts[place]++;
    }
    return {
      texts: texts.slice(0, places.size),
      classes: classes.slice(0, places.size),
      counts: counts.slice(0, places.size),
    };
  }
  return { texts: [...ofText.keys()], supports, linksOf };
}
