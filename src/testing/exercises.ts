import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type {
  ConceptSource,
  Corpus,
  Counting,
  Evaluator,
  Graph,
  Normaliser,
  NormaliserModel,
  Plugin,
  PluginKind,
  Products,
  Trainer,
} from '@medvec/core';
import { checkCorpus, checkEmbedding, checkGraph, checkMeasurements } from '@medvec/core';
import { countCooccurrences } from '@medvec/graphs';
import { exerciseReader } from './exercise-reader.js';
import {
  sampleCorpus,
  sampleDocuments,
  sampleEmbedding,
  sampleKeys,
  sampleModel,
  sampleNames,
  samplePhrases,
} from './samples.js';

/** One use of a plugin, on sample inputs. */
export interface Exercise {
  /** The plugin's main call, exactly as it answers. */
  work(): unknown;
  /** Checks the form of that answer, and gives it as plain data. */
  inspect(answer: unknown): unknown;
  /** Whether what the plugin was given is as it was. */
  isUntouched(): boolean | Promise<boolean>;
}

export const exercises: {
  [Kind in PluginKind]: (product: Products[Kind], plugin: Plugin) => Exercise | Promise<Exercise>;
} = {
  source: exerciseSource,
  trainer: exerciseTrainer,
  evaluator: exerciseEvaluator,
  normaliser: exerciseNormaliser,
  reader: exerciseReader,
};

function exerciseSource(source: ConceptSource): Exercise {
  if (!source.corpus && !source.graph) throw new Error('A source must offer "corpus" or "graph".');
  return {
    work: () => source.corpus?.() ?? source.graph?.({ per: 'bin' }),
    async inspect(answer) {
      if (!source.corpus) return checkGraph(answer as Graph);
      const corpus = checkCorpus(answer as Corpus);
      const blocks = await Promise.all(
        Array.from({ length: corpus.blocks }, (_, index) => corpus.readBlock(index)),
      );
      return [corpus.vocabulary, blocks, source.graph && checkGraph(await source.graph({ per: 'bin' }))];
    },
    // Its inputs are files, which the kit watches for every kind of plugin.
    isUntouched: () => true,
  };
}

function exerciseTrainer(trainer: Trainer, { sees }: Plugin): Exercise {
  const { corpus, block } = sampleCorpus();
  const given: [Counting, Graph][] = [];
  const count = (counting: Counting) => countCooccurrences(sampleCorpus().corpus, counting);
  const graph = async (counting: Counting) => {
    const counted = await count(counting);
    given.push([counting, counted]);
    return counted;
  };
  const labels = () => Promise.resolve(sampleNames());
  const names = sees?.includes('names') && { labels, codeBook: labels };
  return {
    work: () =>
      trainer.train([{ name: 'sample', weight: 1, corpus: () => Promise.resolve(corpus), graph, ...names }]),
    inspect(answer) {
      const { keys, vectors, loss } = checkEmbedding(answer);
      return [keys, vectors.data, loss];
    },
    async isUntouched() {
      const fresh = sampleCorpus();
      const graphs = await Promise.all(given.map(async ([counting]) => [counting, await count(counting)]));
      return isDeepStrictEqual(
        [corpus.vocabulary, block, given],
        [fresh.corpus.vocabulary, fresh.block, graphs],
      );
    },
  };
}

async function exerciseEvaluator(evaluator: Evaluator): Promise<Exercise> {
  const inspect = (answer: unknown) =>
    checkMeasurements(answer).map(({ statistic, ...measurement }) => ({
      ...measurement,
      onAllQueries: statistic?.(
        Uint32Array.from({ length: measurement.clusters ?? measurement.n }, (_, query) => query),
      ),
    }));
  if (evaluator.subject === 'normaliser') {
    const { data, test } = samplePhrases();
    return {
      work: () =>
        evaluator.evaluate({
          model: sampleModel(),
          train: data.examples,
          test,
          documents: sampleDocuments(),
        }),
      inspect,
      isUntouched: () => isDeepStrictEqual({ data, test }, samplePhrases()),
    };
  }
  const altered = evaluator.alter && checkCorpus(await evaluator.alter(sampleCorpus().corpus));
  const keys = [...((await evaluator.concepts?.()) ?? altered?.vocabulary.keys ?? sampleKeys())];
  const embedding = sampleEmbedding([...keys]);
  return {
    work: () => evaluator.evaluate(embedding),
    inspect,
    isUntouched: () => isDeepStrictEqual(embedding, sampleEmbedding(keys)),
  };
}

function exerciseNormaliser(normaliser: Normaliser): Exercise {
  const { data, test } = samplePhrases();
  const phrases = ['', ...test.map(({ phrase }) => phrase)];
  return {
    work: () => normaliser.fit(data),
    async inspect(answer) {
      const model = answer as NormaliserModel;
      const ranked = await model.rank(phrases, 2);
      if (ranked.length !== phrases.length || ranked.some((candidates) => candidates.length > 2)) {
        throw new Error('"rank" must give one list for each phrase, of at most k candidates.');
      }
      const improper = ranked.flat().find(({ probability }) => !(probability >= 0 && probability <= 1));
      if (improper) throw new Error(`It gave the probability ${improper.probability}.`);

      const folder = await mkdtemp(join(tmpdir(), 'medvec-model-'));
      try {
        await model.save(folder);
        const again = await (await normaliser.load(folder)).rank(phrases, 2);
        if (!isDeepStrictEqual(again, ranked)) throw new Error('Saved and loaded, it gives other answers.');
      } finally {
        await rm(folder, { recursive: true });
      }
      return ranked;
    },
    isUntouched: () => isDeepStrictEqual(data, samplePhrases().data),
  };
}
