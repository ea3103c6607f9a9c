import { createEmbedding, inject, injectable, InputError, message, tokens, total } from '@medvec/sdk';
import type { Checkpoint, Kernels, Log, Progress, RandomStreams } from '@medvec/sdk';
import type { TrainedEmbedding, Trainer, WeightedSource } from '@medvec/sdk';
import { combineGraphs } from '@medvec/sdk/graphs';
import { SkipgramModel, sumOf } from '@medvec/sdk/unstable';
import { bagSampler } from './bag-sampler.js';
import { centre } from './centre.js';
import { resumeTraining, saveTraining } from './checkpoint.js';
import type { Sampler } from './sampler.js';
import { defaultSamples, edgeSampler } from './edge-sampler.js';
import { clearUntrained, modelShape, startingVectors } from './model.js';
import type { SkipgramOptions } from './options.js';

/** The learning rate ends at this share of its start: 0.025 falls to 0.0001, as in gensim. */
const lastRateShare = 0.004;

@injectable()
export class Skipgram implements Trainer {
  constructor(
    @inject(tokens.options) private readonly options: SkipgramOptions,
    @inject(tokens.kernels) private readonly kernels: Kernels,
    @inject(tokens.random) private readonly random: RandomStreams,
    @inject(tokens.checkpoint) private readonly checkpoint: Checkpoint,
    @inject(tokens.log) private readonly log: Log,
    @inject(tokens.progress) private readonly progress: Progress,
    @inject(tokens.signal) private readonly signal: AbortSignal,
  ) {}

  async train(sources: WeightedSource[]): Promise<TrainedEmbedding> {
    const { dimensions } = this.options;
    const sampler = await this.samplerOf(sources);
    const { keys, counts } = sampler.vocabulary;
    const model = new SkipgramModel(this.kernels, modelShape(sampler, this.options));
    try {
      const start = startingVectors(model.shape, this.random('start'));
      model.write('inputs', start);
      const loss = await this.descend(model, sampler);
      const values = model.read('inputs');
      if (!Number.isFinite(sumOf(values))) throw this.divergence();
      const untrained = clearUntrained(values, start, dimensions);
      if (untrained > 0) {
        this.log.warn(
          message`Zero vectors were given to ${total(untrained, 'concept')} that training never met beside another. Raise \`minPatients\` in the source to leave rare concepts out, or raise \`epochs\` or \`samples\`.`,
        );
      }
      if (sampler.draws === 'edges' && this.options.loss === 'negative-sampling') centre(values, dimensions);
      return { ...createEmbedding(keys, values, dimensions), counts, loss };
    } finally {
      await model.close();
    }
  }

  async memory(sources: WeightedSource[]): Promise<number> {
    const sampler = await this.samplerOf(sources);
    const shape = modelShape(sampler, this.options);
    // The starting vectors, and the two tables of a checkpoint.
    const copies = 3 * 4 * shape.concepts * shape.dimensions;
    return sampler.bytes + SkipgramModel.bytes(shape, this.kernels.threads) + copies;
  }

  private async samplerOf(sources: WeightedSource[]): Promise<Sampler> {
    const { samples, window, loss } = this.options;
    if (samples === undefined && sources.every(({ corpus }) => corpus)) {
      const corpora = [];
      for (const { corpus, weight } of sources) corpora.push({ corpus: await corpus!(), weight });
      // Two bags in a tile would each be scored against the other's paths for nothing. Negatives they can share.
      return bagSampler(corpora, { ...this.options, alignTiles: loss === 'hierarchical-softmax' });
    }
    const graphs = [];
    for (const { graph, weight } of sources)
      graphs.push({ graph: await graph({ per: 'bin', window }), weight });
    const graph = await combineGraphs(graphs, { signal: this.signal });
    return edgeSampler(graph, samples ?? defaultSamples(graph), this.signal);
  }

  /** Trains through every stage that is not yet done, and gives each stage's mean loss. */
  private async descend(model: SkipgramModel, sampler: Sampler): Promise<number[]> {
    const { stages } = sampler;
    const resumed = await resumeTraining(this.checkpoint, model);
    if (resumed) this.log.info(`Resuming skip-gram from its checkpoint, ${resumed.stagesDone} of ${stages}.`);
    const { stagesDone, loss } = resumed ?? { stagesDone: 0, loss: [] };
    for (let stage = stagesDone; stage < stages; stage++) {
      const totals = await this.trainStage(model, sampler, stage);
      model.settle();
      if (totals.pairs > 0) loss.push(totals.loss / totals.pairs);
      if (stage + 1 < stages) await saveTraining(this.checkpoint, model, { stagesDone: stage + 1, loss });
    }
    if (loss.length === 0) {
      throw new InputError('Subsampling left no pair of concepts in data this small. Set `subsample: 0`.', {
        option: ['subsample'],
      });
    }
    return loss;
  }

  private async trainStage(model: SkipgramModel, sampler: Sampler, stage: number) {
    const { stages, words } = sampler;
    const share = (through: number) => (stage + through) / stages;
    const rateAt = (through: number) =>
      this.options.learningRate * (1 - (1 - lastRateShare) * share(through));
    const seeds = this.random('negatives', stage);
    const chunks = sampler.chunks(stage, this.random('words', stage))[Symbol.asyncIterator]();
    const totals = { loss: 0, pairs: 0 };
    for (let from = 0, next = await chunks.next(); !next.done;) {
      const { through } = next.value;
      const training = model.train({
        words: next.value.words,
        rates: [rateAt(from), rateAt(through)],
        seed: seeds.uint32(),
      });
      // This thread prepares the next chunk while the workers start on this one.
      const [{ loss, pairs }, prepared] = await Promise.all([training, chunks.next()]);
      if (!Number.isFinite(loss)) throw this.divergence();
      totals.loss += loss;
      totals.pairs += pairs;
      this.progress('Training skip-gram', Math.round(share(through) * words), Math.round(words));
      [from, next] = [through, prepared];
    }
    return totals;
  }

  private divergence(): InputError {
    return new InputError(
      `Training diverged at a learning rate of ${this.options.learningRate}. Lower \`learningRate\`: 0.025 is usual.`,
      { option: ['learningRate'] },
    );
  }
}
