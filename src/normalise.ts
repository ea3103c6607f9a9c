import { resolve } from 'node:path';
import { InputError, type NormaliserModel } from '@medvec/core';
import {
  answerer,
  answerRows,
  answerTable,
  jsonLine,
  listedPhrases,
  loadModel,
  openPhrases,
} from '@medvec/normaliser';
import type { Answer, AnswerOptions, PhraseRows, Ranker } from '@medvec/normaliser';
import type { Services } from '@medvec/sdk';
import { formatRow, writeDelimited, writePieces } from '@medvec/tables';
import { filesBehind } from './embedding-files.js';
import { normalisedPhrases } from './output-kinds.js';
import { prepareOutputs, type ReplaceOptions } from './prepare-outputs.js';
import { withServices, type ServiceOptions } from './services.js';

export interface PhraseFileOptions extends AnswerOptions {
  /** The column of phrases in a table, if it is not called `phrase`. */
  column?: string;
  /** A JSON line for each phrase, instead of CSV. */
  json?: boolean;
}

const modelFolders = new WeakMap<object, string>();

/** Loads a model that a run saved in normalisers/NAME. `threshold` replaces the one that it was saved with. */
export async function loadNormaliser(
  folder: string,
  options: { threshold?: number } & ServiceOptions = {},
): Promise<NormaliserModel> {
  const path = resolve(folder);
  const model = await withServices('normalise', options, ({ plugins }) =>
    loadModel(path, plugins, options.threshold),
  );
  modelFolders.set(model, path);
  return model;
}

/** The folder that a model was loaded from, if any, in which nothing made with it may replace a file. */
export function folderBehind(model: object): string[] {
  return modelFolders.has(model) ? [modelFolders.get(model)!] : [];
}

/** An answer for each phrase, in order, from a loaded model or a normaliser of a run. */
export async function normalise(
  model: Ranker,
  phrases: readonly string[],
  options: AnswerOptions = {},
): Promise<Answer[]> {
  if (!Array.isArray(phrases) || phrases.some((phrase) => typeof phrase !== 'string')) {
    throw new InputError('The phrases must be an array of strings.');
  }
  return answerer(model, options)(phrases);
}

/**
 * Answers each line of a text file, or a column of a table, or a list, into a .csv, .tsv or .jsonl file.
 * Other columns are kept.
 */
export async function normaliseFile(
  model: Ranker,
  input: string | readonly string[],
  out: string,
  options: PhraseFileOptions & ReplaceOptions & ServiceOptions = {},
): Promise<void> {
  const json = options.json || /\.(jsonl|ndjson)$/i.test(out);
  if (json ? /\.([ct]sv|gz)$/i.test(out) : !/\.[ct]sv(\.gz)?$/i.test(out)) {
    throw new InputError(`Give ${out} a name that ends in ${json ? '.jsonl' : '.csv, .tsv or .jsonl'}.`);
  }
  const inputs = [
    ...(typeof input === 'string' ? [resolve(input)] : []),
    ...(options.related ? filesBehind(options.related.embedding) : []),
    ...folderBehind(model),
  ];
  await withServices('normalise', options, async (services) => {
    await prepareOutputs([out], { kind: normalisedPhrases, inputs, force: options.force }, services.tables);
    if (json) {
      const text = answerText(model, input, { ...options, json }, services);
      return writePieces(out, text, { ownerOnly: true });
    }
    const { header, batches } = await tableOf(model, input, options, services);
    await writeDelimited(
      out,
      header,
      (async function* () {
        for await (const rows of batches) yield* rows;
      })(),
      { ownerOnly: true },
    );
  });
}

/** The answers as CSV or JSON lines, many whole lines at a time. */
export async function* answerText(
  model: Ranker,
  input: string | readonly string[],
  options: PhraseFileOptions,
  services: Services,
): AsyncGenerator<string> {
  if (options.json) {
    const phrases = await phrasesOf(input, options, services);
    for await (const rows of answerRows(model, phrases, options, services)) {
      yield rows.map((row) => `${jsonLine(row, phrases.columns)}\n`).join('');
    }
  } else {
    const { header, batches } = await tableOf(model, input, options, services);
    yield formatRow(header);
    for await (const rows of batches) yield rows.map((cells) => formatRow(cells)).join('');
  }
}

async function tableOf(
  model: Ranker,
  input: string | readonly string[],
  options: PhraseFileOptions,
  services: Services,
) {
  const { k = 1, related } = options;
  const phrases = await phrasesOf(input, options, services);
  const answers = answerRows(model, phrases, { k, related }, services);
  const { header, cellsOf } = answerTable(phrases.columns, model, k, related !== undefined);
  async function* batches() {
    for await (const rows of answers) yield rows.map(cellsOf);
  }
  return { header, batches: batches() };
}

async function phrasesOf(
  input: string | readonly string[],
  { column }: PhraseFileOptions,
  { tables }: Services,
): Promise<PhraseRows> {
  return typeof input === 'string' ? openPhrases(input, column, tables) : listedPhrases(input);
}
