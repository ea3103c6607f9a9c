import type {
  Candidate,
  NormaliserData,
  NormaliserModel,
  Progress,
  RandomStreams,
  TextReader,
} from '@medvec/sdk';
import { setImmediate } from 'node:timers/promises';
import { Annotator } from '../mentions/annotator.js';
import { Tagger } from '../mentions/tagger.js';
import { wordingsOf, type Wordings } from '../mentions/wordings.js';
import { PhraseReader } from '../phrases/phrase-reader.js';

/** What medvec keeps beside a plugin's model, to read phrases and running text with it. */
export interface Glossary {
  wordings: Wordings;
  /** The tagger's weights, where there were documents to learn from. */
  tagger?: Float32Array;
}

export interface FittedModel extends TextReader {
  /** Absent for a model that 0.1.0 saved, of which only the names shown are known. */
  glossary?: Glossary;
}

export async function learnGlossary(
  data: NormaliserData,
  { random, progress, signal }: { random: RandomStreams; progress: Progress; signal: AbortSignal },
): Promise<Glossary> {
  const wordings = wordingsOf(data);
  if (!data.documents?.length) return { wordings };
  const tagger = await new Tagger(wordings).train(data.documents, random('tagger'), async (done, total) => {
    progress('Learning from the documents', done, total);
    await setImmediate();
    signal.throwIfAborted();
  });
  return { wordings, tagger };
}

/** Any plugin's model as users meet it. No candidate or mention whose probability is below the threshold is given. */
export function textReader(
  model: NormaliserModel,
  glossary: Glossary | undefined,
  threshold: number,
): FittedModel {
  const terminology = glossary ? [] : Array.from(model.names ?? [], ([concept, name]) => ({ concept, name }));
  const { wordings, tagger } = glossary ?? { wordings: wordingsOf({ terminology, examples: [] }) };
  const phraseReader = new PhraseReader(model, wordings);
  const annotator = new Annotator(model, wordings, tagger);
  const likely = <Item extends Candidate>(items: Item[]) =>
    items.filter(({ probability }) => probability >= threshold);

  const read: TextReader['read'] = async (phrases, k) =>
    (await phraseReader.read(phrases, k)).map((reading) => {
      const findings = likely(reading.findings ?? []);
      return {
        candidates: likely(reading.candidates),
        negated: likely(reading.negated),
        ...(findings.length > 1 && { findings }),
      };
    });
  return {
    glossary,
    calibrated: model.calibrated,
    holdsPhrases: model.holdsPhrases || [...wordings.values()].some(({ examples }) => examples.length > 0),
    names: model.names,
    save: (folder) => model.save(folder),
    read,
    rank: async (phrases, k) => (await read(phrases, k)).map(({ candidates }) => candidates),
    annotate: async (texts) => (await annotator.annotate(texts)).map(likely),
  };
}
