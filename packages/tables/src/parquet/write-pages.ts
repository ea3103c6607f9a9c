import { ByteWriter, type SchemaElement } from 'hyparquet-writer';
import { writePageHeader } from 'hyparquet-writer/src/datapage.js';
import { writeRleBitPackedHybrid } from 'hyparquet-writer/src/encoding.js';
import { writePlain } from 'hyparquet-writer/src/plain.js';

export type Numbers = Int32Array | Float32Array | Float64Array;

/** The value `first` stands for the first entry. */
export interface Dictionary {
  entries: Uint8Array[] | number[];
  first: number;
}

interface Chunk {
  rows: number;
  /** Of the rows that are not NULL. */
  values: Numbers;
  /** Parquet's definition levels. Left out, no row is NULL. */
  levels?: Uint8Array;
  dictionary?: Dictionary;
}

/**
 * Writes a column of a row group as one page, after that of its dictionary, and gives its entry for the footer. Pages
 * are not compressed, since floats and packed indexes would shrink by only about a tenth.
 */
export function writePages(writer: ByteWriter, { name, type }: SchemaElement, chunk: Chunk) {
  const { rows, values, levels, dictionary } = chunk;
  const writePage = (
    header: Omit<Parameters<typeof writePageHeader>[1], `${string}_size`>,
    ...parts: Uint8Array[]
  ) => {
    const size = parts.reduce((sum, part) => sum + part.length, 0);
    writePageHeader(writer, { ...header, uncompressed_page_size: size, compressed_page_size: size });
    for (const part of parts) writer.appendBytes(part);
  };

  const start = BigInt(writer.offset);
  if (dictionary) {
    const { entries } = dictionary;
    writePage(
      { type: 'DICTIONARY_PAGE', dictionary_page_header: { num_values: entries.length, encoding: 'PLAIN' } },
      encoded((page) => writePlain(page, entries, type!, undefined)),
    );
  }
  const data = BigInt(writer.offset);
  const encoding = dictionary ? ('RLE_DICTIONARY' as const) : ('PLAIN' as const);
  const definitions = encoded((page) =>
    levels ? writeRleBitPackedHybrid(page, levels, 1) : writeRun(page, rows, 1),
  );
  const kinds = { encoding, definition_level_encoding: 'RLE', repetition_level_encoding: 'RLE' } as const;
  writePage(
    { type: 'DATA_PAGE', data_page_header: { num_values: rows, ...kinds } },
    encoded((page) => page.appendUint32(definitions.length)),
    definitions,
    dictionary ? encoded((page) => writeIndexes(page, values as Int32Array, dictionary)) : bytesOf(values),
  );

  const bytes = BigInt(writer.offset) - start;
  return {
    file_offset: start,
    meta_data: {
      type: type!,
      encodings: [...new Set(['PLAIN', 'RLE', encoding] as const)],
      path_in_schema: [name],
      codec: 'UNCOMPRESSED' as const,
      num_values: BigInt(rows),
      total_uncompressed_size: bytes,
      total_compressed_size: bytes,
      dictionary_page_offset: dictionary && start,
      data_page_offset: data,
      // Without this, some readers turn whole numbers into floats, in case one is NULL.
      statistics: { null_count: BigInt(rows - values.length) },
    },
  };
}

function encoded(write: (page: ByteWriter) => void): Uint8Array {
  const page = new ByteWriter();
  write(page);
  return page.getBytes();
}

function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

function writeRun(page: ByteWriter, length: number, bit: number): void {
  page.appendVarInt(2 * length);
  page.appendUint8(bit);
}

/** The library's encoder finds runs, such as those of a patient's id, but it packs all else a byte at a time. */
function writeIndexes(page: ByteWriter, values: Int32Array, { entries, first }: Dictionary): void {
  const bits = 32 - Math.clz32(Math.max(1, entries.length - 1));
  page.appendUint8(bits);
  if (first === 0 && runsIn(values) < values.length / 16)
    return void writeRleBitPackedHybrid(page, values, bits);
  const eights = Math.ceil(values.length / 8);
  page.appendVarInt(2 * eights + 1);
  page.appendBytes(bytesOf(packed(values, first, bits)).subarray(0, eights * bits));
}

function runsIn(values: Int32Array): number {
  let runs = 1;
  for (let at = 1; at < values.length; at++) runs += Number(values[at] !== values[at - 1]);
  return runs;
}

/** Each value less `first` in so many bits, lowest first, with room for a whole last eight. */
function packed(values: Int32Array, first: number, bits: number): Int32Array {
  const words = new Int32Array(Math.ceil(((values.length + 8) * bits) / 32));
  let word = 0;
  let used = 0;
  let to = 0;
  for (let at = 0; at < values.length; at++) {
    const index = values[at] - first;
    word |= index << used;
    if ((used += bits) < 32) continue;
    words[to++] = word;
    used -= 32;
    word = index >>> (bits - used);
  }
  words[to] = word;
  return words;
}
