import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { injectable, InputError, messageOf } from '@medvec/core';
import { fetchModel } from './hub.js';
import { readStatements, statementFiles } from './model-files.js';
import { poolTokens, type PoolingMode, type TokenVectors } from './pooling.js';

/** Left out, it is as the model's folder states, or else the mean. */
export type Pooling = PoolingMode | undefined;

/** Gives a vector of unit length for each text, row after row. */
export type Encode = (texts: string[], pooling: Pooling) => Promise<Float32Array>;

/** The part of @huggingface/transformers that is used. It is optional, so its own types may be absent. */
interface Library {
  AutoTokenizer: { from_pretrained(folder: string, options: object): Promise<Tokeniser> };
  AutoModel: { from_pretrained(folder: string, options: object): Promise<Model> };
}

type Tokens = Record<'input_ids' | 'attention_mask', { data: BigInt64Array; dims: number[] }>;

interface Tokeniser {
  (texts: string[], options: object): Tokens;
  encode(text: string): number[];
}

interface Model {
  (tokens: Tokens): Promise<Record<string, { data: Float32Array; dims: TokenVectors['dims'] } | undefined>>;
  dispose(): Promise<unknown>;
}

/** With quantised weights, a text's vector would depend on the others in its batch. */
const dtype = 'fp32';

/** Runs sentence transformers in ONNX format, on this machine. */
@injectable()
export class Transformers {
  private readonly packageName = '@huggingface/transformers';

  /** Fetches a model of the Hugging Face hub, or of the mirror in HF_ENDPOINT, into `folder/NAME`. */
  async download(name: string, folder: string): Promise<void> {
    const library = await this.library();
    try {
      await fetchModel(name, join(folder, name));
      // What is kept is never fetched again, so it has to be whole.
      await (await load(library, join(folder, name), 1)).model.dispose();
    } catch (cause) {
      throw new InputError(
        `${name} could not be fetched from ${process.env.HF_ENDPOINT ? 'HF_ENDPOINT' : 'the Hugging Face hub'} (${messageOf(cause)}). It must have ` +
          'onnx/model.onnx. Without a network, copy its folder here and give `path` instead.',
        { option: ['model'], cause },
      );
    }
  }

  /** Opens the model in a folder, without the network. */
  async open(folder: string, threads: number): Promise<Encode> {
    const library = await this.library();
    const stated = await readStatements(folder);
    const { tokeniser, model } = await load(library, folder, threads).catch((cause: unknown) => {
      throw new InputError(
        `${folder} cannot be opened as an encoder (${messageOf(cause)}). It needs config.json, ` +
          'tokenizer.json, tokenizer_config.json, and model.onnx or onnx/model.onnx with any files of its weights.',
        { cause },
      );
    });
    return async (texts, pooling = stated.pooling ?? 'mean') => {
      if (stated.pooling && pooling !== stated.pooling) {
        throw new InputError(
          `\`pooling\` is ${pooling}, but the model was trained with ${stated.pooling}, as ${join(folder, statementFiles.pooling)} states. Remove \`pooling\`.`,
        );
      }
      const tokens = tokenise(tokeniser, texts, stated.longest);
      const outputs = await model(tokens);
      const { data, dims } = (outputs.last_hidden_state ?? outputs.logits ?? outputs.token_embeddings)!;
      return poolTokens({ values: data, mask: tokens.attention_mask.data, dims }, pooling);
    };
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

async function load({ AutoTokenizer, AutoModel }: Library, folder: string, threads: number) {
  const local = { local_files_only: true };
  const tokeniser = await AutoTokenizer.from_pretrained(folder, local);
  const model = await AutoModel.from_pretrained(folder, {
    ...local,
    dtype,
    subfolder: existsSync(join(folder, 'model.onnx')) ? '' : 'onnx',
    // The graph names the files of its weights, whatever config.json says, and the runtime opens them itself.
    use_external_data_format: false,
    session_options: { intraOpNumThreads: threads },
  });
  return { tokeniser, model };
}

/** The library cuts off a long text's closing token with the rest. The model was trained with it, so it is put back. */
function tokenise(tokeniser: Tokeniser, texts: string[], longest?: number): Tokens {
  const tokens = tokeniser(texts, { padding: true, truncation: true, max_length: longest });
  const closing = tokeniser.encode('').at(-1);
  if (closing === undefined || closing !== tokeniser.encode('a').at(-1)) return tokens;
  const { data: ids, dims } = tokens.input_ids;
  for (let last = dims[1] - 1; last < ids.length; last += dims[1])
    if (tokens.attention_mask.data[last]) ids[last] = BigInt(closing);
  return tokens;
}
