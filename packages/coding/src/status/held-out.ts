import type { Example, Normaliser, NormaliserData } from '@medvec/sdk';
import type { NormaliserModel, Random } from '@medvec/sdk';
import { compareText, heldOutParts, wordingsOf, type Wordings } from '@medvec/sdk/unstable';

/** A model that has just been fitted, and what it was fitted with. */
export interface Fitting {
  normaliser: Normaliser;
  model: NormaliserModel;
  data: NormaliserData;
  wordings: Wordings;
}

/** A model, and rows that it has not learnt from. */
export interface Rehearsal {
  model: Pick<NormaliserModel, 'rank'>;
  wordings: Wordings;
  /** Rows of the concepts that it knows. */
  rows: readonly Example[];
  /** Each phrase of the concepts that it was told nothing of, once. No answer to these is right. */
  foreign: readonly Example[];
}

/** Each part leaves out one concept in this many. More would leave the rest too few rivals to be mistaken for. */
const conceptsPerAbsent = 10;

/** Holds out each part of the examples in turn, and with it some whole concepts. */
export async function* rehearsals(
  { normaliser, model: fitted, data, wordings: all }: Fitting,
  random: Random,
): AsyncGenerator<Rehearsal> {
  const examples = data.examples.toSorted(
    (a, b) => compareText(a.concept, b.concept) || compareText(a.phrase, b.phrase),
  );
  const taught = new Set(examples.map(({ concept }) => concept));
  const terms = data.terminology.filter(({ concept }) => taught.has(concept));
  const names = terms.map(({ concept, name }) => ({ concept, phrase: name }));
  const order = random.shuffle([...taught]);
  for (const [index, part] of heldOutParts({ examples, names }, random).entries()) {
    const absent = new Set(order.filter((_, at) => at % conceptsPerAbsent === conceptsPerAbsent - 1 - index));
    const isKnown = ({ concept }: { concept: string }) => !absent.has(concept);
    const kept = examples.filter((row) => isKnown(row) && !part.has(row));
    const model = await (fitted.refit?.(kept, absent) ??
      normaliser.fit({
        examples: kept,
        validation: data.validation.filter(isKnown),
        terminology: data.terminology.filter(isKnown),
        language: data.language,
      }));
    const wordings = new Map(all);
    for (const concept of taught) wordings.delete(concept);
    for (const [concept, own] of wordingsOf({ examples: kept, terminology: terms.filter(isKnown) }))
      wordings.set(concept, own);
    const foreign = [...absent].flatMap((concept) =>
      all.get(concept)!.examples.map(([phrase]) => ({ phrase, concept })),
    );
    // A phrase with several right answers has a row for each, and the others would give it away.
    const rows = [...part].filter((row: Example) => isKnown(row) && !row.alternatives);
    yield { model, wordings, rows, foreign };
  }
}
