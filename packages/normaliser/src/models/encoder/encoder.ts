import { join } from 'node:path';
import { definePlugin, inject, injectable, Options, Path, remember, tokens, Type } from '@medvec/sdk';
import type { NormaliserData, NormaliserModel, Static } from '@medvec/sdk';
import { asMatrix, kernelBatch, rowsOf } from '@medvec/sdk/kernels';
import { cachedModel, copyModel } from './model-folder.js';
import { SentenceVectors } from './sentence-vectors.js';
import { Transformers } from './transformer.js';
import { CalibratedNormaliser, type Scorer } from '../../learning/calibrated-normaliser.js';
import { layOut, type Compare, type KernelMachine } from '../../learning/kernel-machine.js';
import { machinePrior, machineScorer } from '../../learning/machine-scorer.js';
import { fitCoefficients } from '../../learning/fit-coefficients.js';
import type { TrainingSet } from '../../learning/training-set.js';
import { plainForm } from '../../lexical/words.js';
import { Services } from '../../services.js';

const options = Options({
  model: Type.Optional(
    Type.String({
      pattern: '^\\w[\\w.-]*(/\\w[\\w.-]*)?$',
      description:
        'A model on the Hugging Face hub with ONNX weights, such as Xenova/all-MiniLM-L6-v2. It is fetched once.',
    }),
  ),
  path: Type.Optional(Path('A folder that holds such a model, instead of `model`. Nothing is fetched.')),
  pooling: Type.Enum(['mean', 'cls'], {
    default: 'mean',
    description: "How the tokens' vectors become one: as the model was trained. SapBERT takes `cls`.",
  }),
});

interface State {
  machine: KernelMachine;
  /** A row for each of the machine's texts. */
  vectors: Float32Array;
}

const kernel = { linear: 0, square: 0, cube: 1 };

/** The encoders of each run, by its services, so that its folds share them and they go when it does. */
const encodersOfRun = new WeakMap<object, Map<string, Promise<SentenceVectors>>>();

/** The kernel classifier over the cosines of one open transformer. */
class SentenceNormaliser extends CalibratedNormaliser<State> {
  protected readonly prior = machinePrior({ score: 6, nearest: 9, none: 7.5 });

  constructor(
    private readonly sentences: SentenceVectors,
    services: Services,
  ) {
    super(services);
  }

  protected prepare() {
    return Promise.resolve(async (training: TrainingSet) => {
      const layout = layOut(training, plainForm, kernel);
      const vectors = await this.sentences.of(layout.machine.texts, this.services, { training: true });
      const machine = await fitCoefficients(layout, this.comparer({ ...layout, vectors }), this.services);
      return { machine, vectors };
    });
  }

  protected scorer(state: State): Scorer {
    const score = machineScorer(state.machine, this.comparer(state), this.services);
    return (phrases) => score(phrases.map(plainForm));
  }

  protected holdsPhrases({ machine }: State): boolean {
    return machine.votes.counts.length > 0;
  }

  private comparer({ machine: { texts }, vectors }: State): Compare {
    const dimensions = vectors.length / texts.length;
    const workspace = this.services.lastingWorkspace(
      vectors.byteLength + 4 * kernelBatch.size * (dimensions + texts.length),
    );
    const known = workspace.matrix(texts.length, dimensions, vectors);
    const asked = workspace.matrix(kernelBatch.size, dimensions);
    const products = workspace.float32(kernelBatch.size * texts.length);
    return async (queries, cosines) => {
      asked.data.set(await this.sentences.of(queries, this.services));
      const out = asMatrix(products, queries.length, cosines.columns);
      workspace.multiplySync(out, rowsOf(asked, 0, out.rows), rowsOf(known, 0, out.columns), {
        transposeB: true,
      });
      cosines.data.set(out.data);
    };
  }
}

/** Finds the transformer, and saves a copy with the model, which then needs neither the hub nor `path`. */
@injectable()
class Encoder {
  constructor(
    @inject(tokens.options) private readonly settings: Static<typeof options>,
    @inject(Transformers) private readonly transformers: Transformers,
    @inject(Services) private readonly services: Services,
  ) {}

  async fit(data: NormaliserData): Promise<NormaliserModel> {
    this.services.signal.throwIfAborted();
    const { model, path } = this.settings;
    const source = path ?? (await cachedModel(model!, this.transformers, this.services.log));
    return withCopyOf(source, await (await this.open(source)).fit(data));
  }

  async load(folder: string): Promise<NormaliserModel> {
    const source = join(folder, 'transformer');
    return withCopyOf(source, await (await this.open(source)).load(folder));
  }

  private async open(folder: string): Promise<SentenceNormaliser> {
    const { services, transformers, settings } = this;
    if (!encodersOfRun.has(services.tables)) encodersOfRun.set(services.tables, new Map());
    const sentences = await remember(
      encodersOfRun.get(services.tables)!,
      `${settings.pooling} ${folder}`,
      async () => {
        return new SentenceVectors(
          await transformers.open(folder, services.kernels.threads),
          settings.pooling,
        );
      },
    );
    return new SentenceNormaliser(sentences, services);
  }
}

function withCopyOf(source: string, model: NormaliserModel): NormaliserModel {
  return {
    ...model,
    async save(folder) {
      await model.save(folder);
      await copyModel(source, join(folder, 'transformer'));
    },
  };
}

export const encoder = definePlugin({
  kind: 'normaliser',
  name: 'encoder',
  description: 'Matches phrases by meaning, with a sentence transformer. Needs @huggingface/transformers.',
  options,
  check: ({ model, path }) =>
    Boolean(model) === Boolean(path)
      ? [
          {
            option: [],
            message: 'Give either `model`, such as Xenova/all-MiniLM-L6-v2, or the `path` of a folder.',
          },
        ]
      : [],
  create: (_, container) => container.resolve(Encoder),
});
