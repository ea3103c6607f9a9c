import { gunzipSync } from 'node:zlib';
import type { CompressionCodec, Compressors, PageHeader } from 'hyparquet';
import { parquetHeader } from 'hyparquet/src/column.js';
import { decompressPage } from 'hyparquet/src/datapage.js';
import { readVarInt } from 'hyparquet/src/thrift.js';
import type { PageTexts, PlainReader } from './page-texts.js';
import { unpack } from './unpack.js';

/** Some rows of a column, each as its place among the texts. Pages that share a dictionary have the same texts. */
export interface Page {
  texts: PageTexts;
  places: Int32Array;
}

export interface ColumnFormat {
  isOptional: boolean;
  readPlain: PlainReader;
}

/** The most rows, and the most bytes once it is decompressed. */
const mostInPage = 1 << 24;

/** Snappy is the library's own. Zstandard is left to DuckDB, since Node 20 lacks it and it is slow in JavaScript. */
const compressors: Compressors = {
  GZIP: (bytes, length) => gunzipSync(bytes, { maxOutputLength: length || 1 }),
};

/** The pages of a flat column of a row group. It throws at damage, and at the rarer encodings and codecs. */
export function* readPages(
  chunk: Uint8Array,
  codec: CompressionCodec,
  format: ColumnFormat,
): Generator<Page> {
  const reader = { view: new DataView(chunk.buffer, chunk.byteOffset, chunk.length), offset: 0 };
  let dictionary: { texts: PageTexts; places: Int32Array } | undefined;
  while (reader.offset < chunk.length) {
    const header = parquetHeader(reader);
    const { num_values: count, encoding } =
      header.dictionary_page_header ?? header.data_page_header ?? header.data_page_header_v2!;
    const sizes = [count, header.compressed_page_size, header.uncompressed_page_size];
    if (!sizes.every((size) => size >= 0 && size <= mostInPage)) throw new RangeError('A page is too large.');
    const stored = chunk.subarray(reader.offset, (reader.offset += header.compressed_page_size));
    const { levels, body } = splitPage(stored, header, codec, format.isOptional);
    const places = new Int32Array(count);
    if (header.type === 'DICTIONARY_PAGE') {
      dictionary = { texts: format.readPlain(body, places), places };
      continue;
    }

    const filled = levels && filledRows(levels, places);
    const own = places.subarray(0, filled?.count);
    let texts: PageTexts;
    if (encoding === 'PLAIN') texts = format.readPlain(body, own);
    else if (encoding.endsWith('_DICTIONARY') && dictionary) {
      ({ texts } = dictionary);
      unpack(body.subarray(1), body[0], dictionary.places.length, own);
      // Entries may share a text, as the times of one day do.
      if (texts.spans.length / 2 - 1 < dictionary.places.length) lookUp(own, dictionary.places);
    } else throw new RangeError(`The encoding is ${encoding}.`);
    if (filled) spread(places, filled, texts.spans.length / 2 - 1);
    if (count > 0) yield { texts, places };
  }
}

/** A page's definition levels, which say where the NULLs are, and its values. */
function splitPage(stored: Uint8Array, header: PageHeader, codec: CompressionCodec, isOptional: boolean) {
  const { uncompressed_page_size: size, data_page_header: first, data_page_header_v2: second } = header;
  if (second) {
    const end = second.repetition_levels_byte_length + second.definition_levels_byte_length;
    const own = second.is_compressed ? codec : 'UNCOMPRESSED';
    return {
      levels: isOptional ? stored.subarray(second.repetition_levels_byte_length, end) : undefined,
      body:
        size > end ? decompressPage(stored.subarray(end), size - end, own, compressors) : new Uint8Array(),
    };
  }
  const page = decompressPage(stored, size, codec, compressors);
  if (!first || !isOptional) return { body: page };
  if (first.definition_level_encoding !== 'RLE') throw new RangeError('The levels are in an old encoding.');
  const end = 4 + new DataView(page.buffer, page.byteOffset, page.length).getUint32(0, true);
  return { levels: page.subarray(4, end), body: page.subarray(end) };
}

interface Filled {
  rows: Int32Array;
  count: number;
}

/** Undefined where the levels are one run that says that all are. `room` has a place for each row. */
function filledRows(levels: Uint8Array, room: Int32Array): Filled | undefined {
  const reader = { view: new DataView(levels.buffer, levels.byteOffset, levels.length), offset: 0 };
  if (room.length === 0 || (readVarInt(reader) === 2 * room.length && levels[reader.offset] === 1))
    return undefined;
  unpack(levels, 1, 2, room);
  let count = 0;
  for (let row = 0; row < room.length; row++) count += room[row];
  return { rows: room.slice(), count };
}

function lookUp(places: Int32Array, table: Int32Array): void {
  for (let row = 0; row < places.length; row++) places[row] = table[places[row]];
}

/** Moves the first places to the rows that are filled, and gives `empty` to the others. */
function spread(places: Int32Array, { rows, count }: Filled, empty: number): void {
  for (let row = places.length - 1; row >= 0; row--) places[row] = rows[row] ? places[--count] : empty;
}
