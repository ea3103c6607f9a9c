import { createReadStream, existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError, messageOf } from '@medvec/core';
import type { PoolingMode } from './pooling.js';

export const modelFiles = ['config.json', 'tokenizer.json', 'tokenizer_config.json'];

/** Where sentence-transformers keeps how a model is to be used. */
export const statementFiles = { pooling: '1_Pooling/config.json', longest: 'sentence_bert_config.json' };

/** A mean that is scaled by the text's length is the same at unit length. */
const statedModes: Record<string, PoolingMode> = {
  cls: 'cls',
  cls_token: 'cls',
  mean: 'mean',
  mean_tokens: 'mean',
  mean_sqrt_len_tokens: 'mean',
  max: 'max',
  max_tokens: 'max',
  lasttoken: 'last',
};

/** What a model's folder says of how it was trained. */
export interface Statements {
  pooling?: PoolingMode;
  /** In tokens, with those that mark the start and the end. */
  longest?: number;
}

export async function readStatements(folder: string): Promise<Statements> {
  const read = async (file: string): Promise<Record<string, unknown>> => {
    const path = join(folder, file);
    if (!existsSync(path)) return {};
    try {
      return { ...(JSON.parse(await readFile(path, 'utf8')) as object) };
    } catch (cause) {
      throw new InputError(`${path} cannot be read (${messageOf(cause)}). Copy it again.`, { cause });
    }
  };
  const stated = await read(statementFiles.pooling);
  const flagged = Object.keys(stated).flatMap(
    (key) => (stated[key] === true && /^pooling_mode_(.+)/.exec(key)?.[1]) || [],
  );
  const modes = [stated.pooling_mode ?? flagged].flat().map(String);
  if (modes.length > 1 || modes.some((mode) => !Object.hasOwn(statedModes, mode))) {
    throw new InputError(
      `${join(folder, statementFiles.pooling)} pools by ${modes.join(' and ')}. medvec can pool by one of the mean, ` +
        'the maximum, the first token and the last. Choose another model.',
    );
  }
  // Some tokenisers set no limit. The model has only so many positions, of which RoBERTa's family reserves two.
  const positions = (await read('config.json')).max_position_embeddings;
  const limits = [
    (await read(statementFiles.longest)).max_seq_length,
    (await read('tokenizer_config.json')).model_max_length,
  ].filter((limit): limit is number => typeof limit === 'number' && limit > 0);
  if (typeof positions === 'number' && positions > 2 && Math.min(...limits) > positions)
    limits.push(positions - 2);
  return { pooling: statedModes[modes[0]], longest: limits.length > 0 ? Math.min(...limits) : undefined };
}

/** In ONNX's protobuf, a tensor that is stored elsewhere has the key `location`, then a length and the file's name. */
const location = Buffer.from('\x0a\x08location\x12', 'latin1');
const longestName = 127;

/** The files that hold a graph's weights, from its own folder. Most graphs hold their own, and have none. */
export async function weightFilesOf(graph: string): Promise<string[]> {
  const names = new Set<string>();
  let bytes = Buffer.alloc(0);
  for await (const chunk of createReadStream(graph, { highWaterMark: 1 << 20 }) as AsyncIterable<Buffer>) {
    bytes = Buffer.concat([bytes.subarray(-(location.length + 1 + longestName)), chunk]);
    for (let at = bytes.indexOf(location); at >= 0; at = bytes.indexOf(location, at + 1)) {
      const start = at + location.length + 1;
      const length = bytes[start - 1];
      if (length <= longestName && start + length <= bytes.length)
        names.add(bytes.toString('utf8', start, start + length));
    }
  }
  const outside = [...names].find((name) => /^[/\\]|:|(^|[/\\])\.\.([/\\]|$)/.test(name));
  if (outside) throw new InputError(`${graph} keeps its weights outside its folder, in ${outside}.`);
  return [...names];
}
