import type { FileHandle } from 'node:fs/promises';
import { sumOf } from '@medvec/core';
import { parquetSchema, type ColumnMetaData, type FileMetaData, type SchemaTree } from 'hyparquet';
import { readAt, readFooter } from './footer.js';
import { plainReader } from './page-texts.js';
import { readPages, type ColumnFormat, type Page } from './read-pages.js';

/** A column that takes so many bytes a row has few repeats, or no dictionary, and DuckDB is the quicker. */
const bytesPerPlainRow = 4;
/** So many more are read in the time that DuckDB takes to start on a file. */
const spareBytes = 1 << 16;
/** A row group's columns are held in memory. */
const mostGroupBytes = 1 << 28;

export interface WantedColumn {
  /** Among the file's. */
  place: number;
  /** These are as for `plainReader`. */
  type: string;
  isDate: boolean;
}

export interface BatchLimits {
  rows: number;
  /** Of one page's texts. */
  bytes: number;
}

/** Some rows at a time, as a part of one page of each column. It throws at all that it does not read. */
export async function* readColumns(
  file: FileHandle,
  wanted: WantedColumn[],
  limits: BatchLimits,
): AsyncGenerator<Page[]> {
  const { formats, groups } = findChunks(await readFooter(file), wanted);
  for (const { rows, chunks } of groups) {
    const stored = await Promise.all(chunks.map((chunk) => readChunk(file, chunk)));
    const readers = stored.map((bytes, column) => readPages(bytes, chunks[column].codec, formats[column]));
    const rest = readers.map((): Page | undefined => undefined);
    for (let left = rows, count: number; left > 0; left -= count) {
      const pages = rest.map((page, column) =>
        page?.places.length ? page : nextPage(readers[column], limits),
      );
      count = Math.min(left, limits.rows, ...pages.map(({ places }) => places.length));
      yield pages.map(({ texts, places }, column) => {
        rest[column] = { texts, places: places.subarray(count) };
        return { texts, places: places.subarray(0, count) };
      });
    }
  }
}

function nextPage(pages: Iterator<Page>, limits: BatchLimits): Page {
  const next = pages.next();
  if (next.done) throw new RangeError('A column has too few rows.');
  if (next.value.texts.bytes.length > limits.bytes) throw new RangeError('A page has too much text.');
  return next.value;
}

function findChunks(metadata: FileMetaData, wanted: WantedColumn[]) {
  const { children } = parquetSchema(metadata);
  const formats = wanted.map(({ place, type, isDate }): ColumnFormat => {
    const { element } = children[place];
    const readPlain = plainReader(element, type, isDate);
    if (!readPlain) throw new RangeError(`A column is of the type ${type}.`);
    return { isOptional: element.repetition_type === 'OPTIONAL', readPlain };
  });

  const firstLeaves = [0];
  children.forEach((child, place) => firstLeaves.push(firstLeaves[place] + leavesOf(child)));
  const groups = metadata.row_groups
    .filter(({ num_rows }) => num_rows > 0)
    .map(({ num_rows, columns }) => ({
      rows: Number(num_rows),
      chunks: wanted.map(({ place }) => columns[firstLeaves[place]].meta_data!),
    }));
  const plainBytes = spareBytes + bytesPerPlainRow * Number(metadata.num_rows);
  if (wanted.some((_, column) => bytesOf(groups.map(({ chunks }) => chunks[column])) >= plainBytes))
    throw new RangeError('A column has few repeats.');
  if (groups.some(({ chunks }) => bytesOf(chunks) > mostGroupBytes))
    throw new RangeError('A row group is too large.');
  return { formats, groups };
}

/** A nested column has a chunk for each of its leaves. */
function leavesOf({ children }: SchemaTree): number {
  return sumOf(children.map(leavesOf)) || 1;
}

function bytesOf(chunks: ColumnMetaData[]): number {
  return sumOf(
    chunks.map((own) => Math.max(Number(own.total_uncompressed_size), Number(own.total_compressed_size))),
  );
}

async function readChunk(file: FileHandle, chunk: ColumnMetaData): Promise<Uint8Array> {
  // Some writers give 0 for the place of a dictionary that is not there.
  const start = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
  return new Uint8Array(await readAt(file, start, start + Number(chunk.total_compressed_size)));
}
