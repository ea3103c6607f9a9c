import { canonicalKey, InputError } from '@medvec/sdk';
import type { PhraseReading, TextReader } from '@medvec/sdk';
import type { ConceptSpace, Neighbour } from '@medvec/sdk/vectors';
import { countOf, remember } from '@medvec/sdk/unstable';
import type { FittedModel } from './fitted-model.js';

/** A loaded model, or a normaliser of a run. */
export type Ranker = Pick<TextReader, 'read' | 'calibrated' | 'names'> & Pick<FittedModel, 'gazetteer'>;

export interface AnswerOptions {
  /** The most candidates for a phrase. */
  k?: number;
  /** Also lists the codes nearest to the best candidate in an embedding. */
  related?: {
    embedding: ConceptSpace;
    /** How many. The default is 5. */
    k?: number;
    /** Only codes of this system, or of these. */
    system?: string | string[];
    /** The code system of the model's concepts, where they are bare codes. */
    conceptSystem?: string;
  };
}

export interface Answer extends PhraseReading {
  phrase: string;
  /** Present only where the probabilities were checked against no examples. */
  calibrated?: false;
  /** Present where asked for. Empty where there is no candidate, or the embedding lacks it. */
  related?: Neighbour[];
}

/** Gives a function from phrases to their answers, one each and in order. */
export function answerer(model: Ranker, { k = 5, related }: AnswerOptions) {
  if (!Number.isInteger(k) || k < 1)
    throw new InputError(`k must be a whole number, 1 or more, but is ${k}.`);
  const relatedTo = related && relatedCodes(model, related);
  return async (phrases: readonly string[]): Promise<Answer[]> =>
    (await model.read(phrases, k)).map(({ status, candidates, ...rest }, row) => ({
      phrase: phrases[row],
      status,
      candidates,
      ...rest,
      ...(!model.calibrated && { calibrated: false }),
      ...(relatedTo && { related: candidates.length > 0 ? relatedTo(candidates[0].concept) : [] }),
    }));
}

function relatedCodes(
  { names }: Ranker,
  { embedding, k = 5, system, conceptSystem }: NonNullable<AnswerOptions['related']>,
): (concept: string) => Neighbour[] {
  const keys = new Set<string | undefined>(embedding.keys);
  const keyOf = (concept: string) =>
    [concept, canonicalKey(concept, conceptSystem)].find((key) => keys.has(key));
  const concepts = [...(names?.keys() ?? [])];
  if (concepts.length > 0 && !concepts.some(keyOf)) {
    throw new InputError(
      `0 of ${countOf(concepts.length, 'concept')} matched a key of the vectors. The model has ` +
        `${concepts.slice(0, 3).join(', ')}; the vectors have ${embedding.keys.slice(0, 3).join(', ')}. ` +
        "If the model's are bare codes, name their system with --concept-system.",
    );
  }
  const found = new Map<string, Neighbour[]>();
  return (concept) =>
    remember(found, concept, () => {
      const key = keyOf(concept);
      return key ? embedding.neighbours(key, { k, system }) : [];
    });
}
