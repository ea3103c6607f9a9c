import { setImmediate } from 'node:timers/promises';
import type {
  Candidate,
  Normaliser,
  NormaliserData,
  NormaliserModel,
  Reader,
  Services,
  TextReader,
  Wordings,
} from '@medvec/sdk';
import { wordingsOf } from '@medvec/sdk/text';
import { codePhrases } from './code-phrases.js';
import { Annotator } from './mentions/annotator.js';
import { Tagger } from './mentions/tagger.js';

/** What medvec keeps beside a plugin's model, to read phrases and running text with it. */
export interface Gazetteer {
  wordings: Wordings;
  /** The tagger's weights, where there were documents to learn from. */
  tagger?: Float32Array;
}

export interface FittedModel extends TextReader {
  /** Absent for a model that 0.1.0 saved, of which only the names shown are known. */
  gazetteer?: Gazetteer;
}

/** Fits a plugin's model in the reader's language, and a tagger where there are documents. */
export async function fitModel(
  normaliser: Normaliser,
  reader: Reader,
  data: NormaliserData,
  threshold: number,
  { random, progress, signal }: Pick<Services, 'random' | 'progress' | 'signal'>,
): Promise<FittedModel> {
  const language = reader.language ?? {};
  const model = await normaliser.fit({ ...data, language });
  const gazetteer: Gazetteer = { wordings: wordingsOf(data) };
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
): FittedModel {
  const terminology = gazetteer
    ? []
    : Array.from(model.names ?? [], ([concept, name]) => ({ concept, name }));
  const { wordings, tagger } = gazetteer ?? { wordings: wordingsOf({ terminology, examples: [] }) };
  const annotator = new Annotator(model, reader, wordings, tagger);
  const likely = <Item extends Candidate>(items: Item[]) =>
    items.filter(({ probability }) => probability >= threshold);

  const read: TextReader['read'] = async (phrases, k) =>
    (await codePhrases(phrases, k, { model, reader, wordings })).map((reading) => {
      const findings = likely(reading.findings ?? []);
      return {
        candidates: likely(reading.candidates),
        negated: likely(reading.negated),
        ...(findings.length > 1 && { findings }),
      };
    });
  return {
    gazetteer,
    calibrated: model.calibrated,
    holdsPhrases: model.holdsPhrases || [...wordings.values()].some(({ examples }) => examples.length > 0),
    names: model.names,
    save: (folder) => model.save(folder),
    read,
    rank: async (phrases, k) => (await read(phrases, k)).map(({ candidates }) => candidates),
    annotate: async (texts) => (await annotator.annotate(texts)).map(likely),
  };
}
