import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { injectable, InputError, messageOf } from '@medvec/core';

export type Pooling = 'mean' | 'cls';

/** Gives a vector of unit length for each text, row after row. */
export type Encode = (texts: string[], pooling: Pooling) => Promise<Float32Array>;

/** The part of @huggingface/transformers that is used. It is optional, so its own types may be absent. */
interface Library {
  AutoTokenizer: { from_pretrained(model: string, options: object): Promise<unknown> };
  AutoModel: { from_pretrained(model: string, options: object): Promise<{ dispose(): Promise<unknown> }> };
  FeatureExtractionPipeline: new (
    parts: object,
  ) => (texts: string[], options: object) => Promise<{ data: Float32Array }>;
}

/** With quantised weights, a text's vector would depend on the others in its batch. */
const dtype = 'fp32';

/** Runs sentence transformers in ONNX format, on this machine. */
@injectable()
export class Transformers {
  private readonly packageName = '@huggingface/transformers';

  /** Fetches a model of the Hugging Face hub into `folder/NAME`. */
  async download(name: string, folder: string): Promise<void> {
    const { AutoTokenizer, AutoModel } = await this.library();
    try {
      await AutoTokenizer.from_pretrained(name, { cache_dir: folder });
      await (await AutoModel.from_pretrained(name, { cache_dir: folder, dtype })).dispose();
    } catch (cause) {
      throw new InputError(
        `${name} could not be fetched from the Hugging Face hub (${messageOf(cause)}). It must have ` +
          'onnx/model.onnx. Without a network, copy its folder here and give `path` instead.',
        { option: ['model'], cause },
      );
    }
  }

  /** Opens the model in a folder, without the network. */
  async open(folder: string, threads: number): Promise<Encode> {
    const { AutoTokenizer, AutoModel, FeatureExtractionPipeline } = await this.library();
    const local = { local_files_only: true };
    try {
      const tokenizer = await AutoTokenizer.from_pretrained(folder, local);
      const model = await AutoModel.from_pretrained(folder, {
        ...local,
        dtype,
        subfolder: existsSync(join(folder, 'model.onnx')) ? '' : 'onnx',
        session_options: { intraOpNumThreads: threads },
      });
      const extract = new FeatureExtractionPipeline({ task: 'feature-extraction', model, tokenizer });
      return async (texts, pooling) => (await extract(texts, { pooling, normalize: true })).data;
    } catch (cause) {
      throw new InputError(
        `${folder} cannot be opened as an encoder (${messageOf(cause)}). It needs config.json, ` +
          'tokenizer.json, tokenizer_config.json, and model.onnx or onnx/model.onnx.',
        { cause },
      );
    }
  }

  private async library(): Promise<Library> {
    process.env.ORT_DISABLE_TELEMETRY ??= '1';
    try {
      return (await import(this.packageName)) as Library;
    } catch (cause) {
      if ((cause as NodeJS.ErrnoException).code !== 'ERR_MODULE_NOT_FOUND') throw cause;
      throw new InputError(
        `The encoder needs an optional package. Install it beside medvec: npm install ${this.packageName}@4`,
        { cause },
      );
    }
  }
}
