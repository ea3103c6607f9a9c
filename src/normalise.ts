import { resolve } from 'node:path';
import { InputError } from '@medvec/core';
import {
  answerer,
  answerRows,
  answerTable,
  byDoubt,
  jsonLine,
  loadModel,
  mergeRepeats,
  openTexts,
  readOverrides,
} from '@medvec/coding';
import type { Answer, AnswerOptions, FittedModel, Ranker } from '@medvec/coding';
import type { Services } from '@medvec/sdk';
import { formatRow, writePieces } from '@medvec/tables';
import { filesBehind } from './embedding-files.js';
import { withServices, type ServiceOptions } from './services.js';
import { writeOutput, type ReplaceOptions } from './write-output.js';

export interface PhraseFileOptions extends AnswerOptions {
  /** The column of phrases in a table, if it is not called `phrase`. */
  column?: string;
  /** A JSON line for each phrase, instead of CSV. */
  json?: boolean;
  /** `doubt` puts the least sure answers first. */
  sort?: 'doubt';
  /** One row for each phrase, with its `count` in place of the other columns. */
  merge?: boolean;
}

export interface LoadOptions extends ServiceOptions {
  /** Replaces the one that the model was saved with. */
  threshold?: number;
  /** A table of decided phrases, or a reviewed output. They win over the overrides that the model was saved with. */
  overrides?: string;
  /** The column of phrases in the overrides, if they have none called `phrase`. */
  column?: string;
}

const modelFiles = new WeakMap<object, string[]>();

/** Loads a model that a run saved in normalisers/NAME. */
export async function loadNormaliser(folder: string, options: LoadOptions = {}): Promise<FittedModel> {
  const path = resolve(folder);
  const overrides = options.overrides === undefined ? undefined : resolve(options.overrides);
  const model = await withServices('normalise', options, async (services) => {
    const saved = await loadModel(path, services.plugins, options.threshold);
    if (overrides === undefined) return saved;
    const added = await readOverrides({ path: overrides, orElse: options.column }, saved, services);
    return saved.withOverrides(new Map([...saved.overrides, ...added]));
  });
  modelFiles.set(model, overrides === undefined ? [path] : [path, overrides]);
  return model;
}

/** The folder that a model was loaded from, if any, and its overrides. Nothing made with it may replace them. */
export function folderBehind(model: object): string[] {
  return modelFiles.get(model) ?? [];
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
  const format = formatOf(out, options.json);
  const inputs = [
    ...(typeof input === 'string' ? [resolve(input)] : []),
    ...(options.related ? filesBehind(options.related.embedding) : []),
    ...folderBehind(model),
  ];
  await withServices('normalise', options, (services) =>
    writeOutput(out, { command: 'normalise', inputs, force: options.force }, (draft) =>
      writePieces(draft, answerText(model, input, { ...options, ...format }, services), { ownerOnly: true }),
    ),
  );
}

/** What an output's name asks for. */
export function formatOf(out: string, isJson?: boolean): { json: boolean; delimiter: string } {
  const json = isJson || /\.(jsonl|ndjson)$/i.test(out);
  if (json ? /\.([ct]sv|gz)$/i.test(out) : !/\.[ct]sv(\.gz)?$/i.test(out)) {
    throw new InputError(`Give ${out} a name that ends in ${json ? '.jsonl' : '.csv, .tsv or .jsonl'}.`);
  }
  return { json, delimiter: /\.tsv(\.gz)?$/i.test(out) ? '\t' : ',' };
}

/** The answers as CSV or JSON lines, many whole lines at a time. */
export async function* answerText(
  model: Ranker,
  input: string | readonly string[],
  options: PhraseFileOptions & { delimiter?: string },
  services: Services,
): AsyncGenerator<string> {
  const { json, delimiter, related, k = json ? undefined : 1 } = options;
  const { columns, batches } = await answerAll(model, input, { ...options, k }, services);
  const { header, cellsOf } = answerTable(columns, model, k ?? 1, related !== undefined);
  if (!json) yield formatRow(header, delimiter);
  for await (const rows of batches) {
    yield rows
      .map((row) => (json ? `${jsonLine(row, columns)}\n` : formatRow(cellsOf(row), delimiter)))
      .join('');
  }
}

export async function answerAll(
  model: Ranker,
  input: string | readonly string[],
  options: PhraseFileOptions,
  services: Services,
) {
  const { column, sort, merge } = options;
  if (sort !== undefined && sort !== 'doubt') throw new InputError('The rows can be sorted only by doubt.');
  const given = await openTexts(input, { kind: 'phrase', column }, services.tables);
  const phrases = merge ? await mergeRepeats(given) : given;
  const batches = answerRows(model, phrases, options, services);
  return { columns: phrases.columns, batches: sort ? byDoubt(batches) : batches };
}
