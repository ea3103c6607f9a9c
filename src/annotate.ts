import { resolve } from 'node:path';
import { InputError, type Mention, type TextReader } from '@medvec/core';
import { annotateRows, mentionLine, mentionTable, openTexts } from '@medvec/coding';
import type { Services } from '@medvec/sdk';
import { formatRow, writePieces } from '@medvec/tables';
import { folderBehind, formatOf } from './normalise.js';
import { withServices, type ServiceOptions } from './services.js';
import { writeOutput, type ReplaceOptions } from './write-output.js';

type Annotator = Pick<TextReader, 'annotate'>;

export interface AnnotateOptions {
  /** The column of texts in a table, if it is not called `text`. */
  column?: string;
  /** A JSON line for each document, instead of a row of CSV for each mention. */
  json?: boolean;
}

/** The concepts that each text names, in order, from a loaded model or a normaliser of a run. */
export async function annotate(
  model: Annotator,
  texts: readonly string[],
): Promise<{ mentions: Mention[] }[]> {
  if (!Array.isArray(texts) || texts.some((text) => typeof text !== 'string')) {
    throw new InputError('The texts must be an array of strings.');
  }
  return (await model.annotate(texts)).map((mentions) => ({ mentions }));
}

/** Annotates each line of a text file, a column of a table, or a list, into a file that only its owner can read. */
export async function annotateFile(
  model: Annotator,
  input: string | readonly string[],
  out: string,
  options: AnnotateOptions & ReplaceOptions & ServiceOptions = {},
): Promise<void> {
  const format = formatOf(out, options.json);
  const inputs = [...(typeof input === 'string' ? [resolve(input)] : []), ...folderBehind(model)];
  await withServices('annotate', options, (services) =>
    writeOutput(out, { command: 'annotate', inputs, force: options.force }, (draft) =>
      writePieces(draft, annotationText(model, input, { ...options, ...format }, services), {
        ownerOnly: true,
      }),
    ),
  );
}

/** The mentions as CSV or JSON lines, many whole lines at a time. */
export async function* annotationText(
  model: Annotator,
  input: string | readonly string[],
  { column, json, delimiter }: AnnotateOptions & { delimiter?: string },
  services: Services,
): AsyncGenerator<string> {
  const texts = await openTexts(input, { kind: 'text', column }, services.tables);
  const { header, rowsOf } = mentionTable(texts);
  if (!json) yield formatRow(header, delimiter);
  for await (const rows of annotateRows(model, texts, services)) {
    const lines = json
      ? rows.map((row) => `${mentionLine(row, texts)}\n`)
      : rows.flatMap(rowsOf).map((cells) => formatRow(cells, delimiter));
    if (lines.length > 0) yield lines.join('');
  }
}
