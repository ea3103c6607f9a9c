import { join } from 'node:path';
import { definePlugin, inject, injectable, Options, tokens } from '@medvec/sdk';
import type { NormaliserData, NormaliserModel, Static } from '@medvec/sdk';
import { cachedModel, checkEncoder, encoderOptions, Transformers } from '@medvec/sdk/vectors';
import { copyModel, remember } from '@medvec/sdk/unstable';
import { SentenceNormaliser } from './sentence-normaliser.js';
import { SentenceVectors } from './sentence-vectors.js';
import { abbreviationsOption } from '../../lexical/options.js';
import { ModelServices } from '../../services.js';

const options = Options({ ...encoderOptions.properties, abbreviations: abbreviationsOption });

/** The encoders of each run, by its services, so that its folds share them and they go when it does. */
const encodersOfRun = new WeakMap<object, Map<string, Promise<SentenceVectors>>>();

/** Finds the transformer, and saves a copy with the model, which then needs neither the hub nor `path`. */
@injectable()
class Encoder {
  constructor(
    @inject(tokens.options) private readonly settings: Static<typeof options>,
    @inject(Transformers) private readonly transformers: Transformers,
    @inject(ModelServices) private readonly services: ModelServices,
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
    return new SentenceNormaliser(sentences, settings.abbreviations, services);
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
  check: checkEncoder,
  create: (_, container) => container.resolve(Encoder),
});
