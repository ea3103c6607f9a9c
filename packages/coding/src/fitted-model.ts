import { setImmediate } from 'node:timers/promises';
import type { Normaliser, NormaliserModel, Reader, Services, TextReader } from '@medvec/sdk';
import { wordingsOf, type Wordings } from '@medvec/sdk/unstable';
import type { Catalogue } from './data/catalogue.js';
import type { NormaliserEntry } from './data/entry.js';
import type { Fold } from './data/folds.js';
import { Annotator } from './mentions/annotator.js';
import { Tagger } from './mentions/tagger.js';
import type { Overrides } from './overrides/overrides.js';
import { PhraseCoder } from './phrase-coder.js';
import type { Bar } from './status/bar.js';
import { learnBar } from './status/learn-bar.js';

/** What medvec keeps beside a plugin's model, to read phrases and running text with it. */
export interface Gazetteer {
  wordings: Wordings;
  /** The tagger's weights, where there were documents to learn from. */
  tagger?: Float32Array;
  /** Present where there was a terminology, from format 3. */
  catalogue?: Catalogue;
  /** Absent where nothing was measured, as before format 3. */
  bar?: Bar;
}

export interface FittedModel extends TextReader {
  /** Absent for a model that 0.1.0 saved, of which only the names shown are known. */
  gazetteer?: Gazetteer;
  overrides: Overrides;
  /** The same model, with these overrides in place of its own. */
  withOverrides(overrides: Overrides): FittedModel;
}

/** Fits a plugin's model in the reader's language, finds how sure it must be, and fits a tagger where there are documents. */
export async function fitModel(
  normaliser: Normaliser,
  reader: Reader,
  { data, catalogue }: Pick<Fold, 'data' | 'catalogue'>,
  { precision, threshold }: Pick<NormaliserEntry, 'precision' | 'threshold'>,
  services: Pick<Services, 'random' | 'progress' | 'signal' | 'log'>,
): Promise<FittedModel> {
  const { random, progress, signal } = services;
  const language = reader.language ?? {};
  const model = await normaliser.fit({ ...data, language });
  const wordings = wordingsOf(data);
  const bar = await learnBar(
    { normaliser, model, reader, wordings, data: { ...data, language } },
    precision,
    services,
  );
  const gazetteer: Gazetteer = { wordings, catalogue, bar };
  if (data.documents?.length) {
    const tagger = new Tagger(gazetteer.wordings, language);
    gazetteer.tagger = await tagger.train(data.documents, random('tagger'), async (done, total) => {
      progress('Learning from the documents', done, total);
      await setImmediate();
      signal.throwIfAborted();
    });
  }
  return withReader(model, reader, gazetteer, threshold);
}

/** Any plugin's model as users meet it. No candidate or mention whose probability is below the threshold is given. */
export function withReader(
  model: NormaliserModel,
  reader: Reader,
  gazetteer?: Gazetteer,
  threshold = 0,
  overrides: Overrides = new Map(),
): FittedModel {
  const terminology = gazetteer
    ? []
    : Array.from(model.names ?? [], ([concept, name]) => ({ concept, name }));
  const { wordings, tagger, bar, catalogue } = gazetteer ?? {
    wordings: wordingsOf({ terminology, examples: [] }),
  };
  const annotator = new Annotator(model, reader, wordings, tagger);
  const coder = new PhraseCoder({ model, reader, wordings, bar, catalogue, threshold, overrides });
  return {
    gazetteer,
    overrides,
    calibrated: model.calibrated,
    holdsPhrases:
      model.holdsPhrases ||
      overrides.size > 0 ||
      [...wordings.values()].some(({ examples }) => examples.length > 0),
    names: model.names,
    save: (folder) => model.save(folder),
    read: (phrases, k) => coder.read(phrases, k),
    rank: async (phrases, k) => (await coder.read(phrases, k)).map(({ candidates }) => candidates),
    annotate: (texts) => annotator.annotate(texts, threshold),
    withOverrides: (others) => withReader(model, reader, gazetteer, threshold, others),
  };
}
