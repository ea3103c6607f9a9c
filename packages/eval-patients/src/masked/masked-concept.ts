import { definePlugin, inject, injectable, message, Options } from '@medvec/sdk';
import { tokens, Type } from '@medvec/sdk';
import type { Embedding, EmbeddingEvaluator, Measurement, Services, Static } from '@medvec/sdk';
import { log } from '@medvec/sdk/kernels';
import { once, remember, sumOf } from '@medvec/sdk/unstable';
import { fewestPatients, isLackOfPatients, openSource, sourceOption } from '../sides.js';
import { withCosines } from './cosines.js';
import { withEase } from './ease.js';
import { hitsByChance, measure, measureCosines, outcomesOf, patientsIn } from './measurements.js';
import { bestRanking, candidateCounts, popularityRanks, ranksOf, type Similarity } from './ranks.js';
import { hasEnough, pose, sampleSides, type Task } from './tasks.js';

/** The weights to choose from, and the one to take where there are too few training patients to choose by. */
interface Choice {
  among: number[];
  usual: number;
}

/** Against the logarithm of a concept's count. */
const cosineWeights: Choice = { among: [0, 0.5, 1, 1.5, 2, 3, 4, 5, 6, 8, 10, 13, 17, 24], usual: 6 };
/** Against a concept's share of the counts. */
const easeWeights: Choice = { among: [0, 0.01, 0.03, 0.1, 0.2, 0.4, 1, 3, 100], usual: 1 };

const MaskedOptions = Options({
  source: sourceOption,
  queries: Type.Integer({
    minimum: 100,
    maximum: 1_000_000,
    default: 10_000,
    description: 'The most concepts to hide. Half as many are asked of the next bag.',
  }),
  required: Type.Boolean({
    default: true,
    description: 'Whether a lack of held-out patients stops the run. If not, it warns and gives no score.',
  }),
});

@injectable()
class MaskedConcept implements EmbeddingEvaluator {
  private readonly source = once(() => openSource(this, this.options.source, { orLater: true }));
  private readonly sides = once(async () => sampleSides(await this.source(), this.options.queries));
  private readonly posed = new Map<string, Promise<Task[]>>();

  constructor(
    @inject(tokens.options) readonly options: Static<typeof MaskedOptions>,
    @inject(tokens.sources) readonly sources: Services['sources'],
    @inject(tokens.kernels) readonly kernels: Services['kernels'],
    @inject(tokens.random) readonly random: Services['random'],
    @inject(tokens.log) readonly log: Services['log'],
    @inject(tokens.progress) readonly progress: Services['progress'],
    @inject(tokens.signal) readonly signal: AbortSignal,
  ) {}

  async concepts(): Promise<Set<string>> {
    const { keys } = await (await this.sources(this.options.source)).vocabulary!();
    if (!(await this.hasPlenty(keys))) await this.tasksFor(keys);
    return new Set(keys);
  }

  async evaluate(embedding: Embedding): Promise<Measurement[]> {
    const tasks = await this.tasksFor(embedding.keys);
    return withCosines(embedding, this, (cosines) => scoreVectors(tasks, cosines));
  }

  async baselines(keys: readonly string[]): Promise<Record<string, Measurement[]>> {
    const tasks = await this.tasksFor(keys);
    if (tasks.length === 0) return { random: [] };
    const graph = await (await this.source()).graph!({ per: 'bin' });
    return withEase(graph, keys, this, (ease) => scoreBaselines(tasks, ease));
  }

  /** A glance at a few patients usually shows that there are enough, and spares holding the rest through training. */
  private async hasPlenty(keys: readonly string[]): Promise<boolean> {
    const source = await this.source().catch(() => undefined);
    const draw = { keys, size: this.options.queries, random: this.random };
    return source !== undefined && hasEnough(source, draw);
  }

  private tasksFor(keys: readonly string[]): Promise<Task[]> {
    const { queries: size, required } = this.options;
    this.signal.throwIfAborted();
    return remember(this.posed, keys.join('\n'), async () => {
      try {
        return await pose(await this.source(), await this.sides(), { keys, size, random: this.random });
      } catch (error) {
        if (required || !isLackOfPatients(error)) throw error;
        this.log.warn(message`No score. ${error.warning}`);
        return [];
      }
    });
  }
}

export const maskedConcept = definePlugin({
  kind: 'evaluator',
  name: 'masked-concept',
  description: "Whether a concept hidden from a held-out patient's bag is found from the others.",
  options: MaskedOptions,
  create: (_, container) => container.resolve(MaskedConcept),
});

async function rankingFor({ training }: Task, similarity: Similarity, priors: number[], choice: Choice) {
  const prior = similarity.workspace.float32(priors);
  if (patientsIn(training) < fewestPatients) return { prior, weight: choice.usual };
  return bestRanking(
    training,
    similarity,
    choice.among.map((weight) => ({ prior, weight })),
  );
}

async function scoreVectors(tasks: Task[], cosines: Similarity): Promise<Measurement[]> {
  const measurements = [];
  for (const task of tasks) {
    const logCounts = task.counts.map((count) => log(1 + count));
    const rankings = [await rankingFor(task, cosines, logCounts, cosineWeights)];
    if (task.kind === 'hidden')
      rankings.push({ weight: 1, prior: cosines.workspace.float32(task.keys.length) });
    const [together, alone = []] = await ranksOf(task.queries, cosines, rankings);
    measurements.push(
      ...measure(task, outcomesOf(together)),
      ...measureCosines(task, outcomesOf(alone).hits),
    );
  }
  return measurements;
}

async function scoreBaselines(tasks: Task[], ease: Similarity): Promise<Record<string, Measurement[]>> {
  const [random, popularity, counts]: Measurement[][] = [[], [], []];
  const measureAll = (task: Task, ranks: number[]) => {
    const outcomes = outcomesOf(ranks);
    return [...measure(task, outcomes), ...measureCosines(task, outcomes.hits)];
  };
  for (const task of tasks) {
    const all = sumOf(task.counts) || 1;
    const shares = task.counts.map((count) => count / all);
    const ranking = await rankingFor(task, ease, shares, easeWeights);
    const [ranks] = await ranksOf(task.queries, ease, [ranking]);
    counts.push(...measureAll(task, ranks));
    popularity.push(...measureAll(task, popularityRanks(task.queries, task.counts)));
    // With their frequencies, random vectors would be `popularity` again.
    random.push(...measureCosines(task, hitsByChance(candidateCounts(task.queries, task.keys.length))));
  }
  return { random, popularity, counts };
}
