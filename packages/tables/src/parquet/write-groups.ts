import { ByteWriter, ParquetWriter } from 'hyparquet-writer';
import { lengthOf, type Batches, type OutputType } from '../column-batches.js';
import { ParquetChunk } from './write-chunk.js';

/** A row group is held in memory. Wide tables get more cells, or the footer that lists every chunk would be huge. */
const group = { cells: 1 << 21, fewestRows: 1 << 14 };

/** Rows of columns as Parquet, a row group at a time. */
export async function* parquetColumns(
  columns: Record<string, OutputType>,
  batches: Batches,
): AsyncGenerator<Buffer> {
  const listed = Object.entries(columns);
  const groupRows = Math.max(group.fewestRows, Math.floor(group.cells / listed.length));
  const chunks = listed.map(([name, type]) => new ParquetChunk(name, type, groupRows));
  const writer = new ByteWriter();
  const root = { name: 'schema', num_children: chunks.length };
  const file = new ParquetWriter({ writer, schema: [root, ...chunks.map(({ element }) => element)] });
  let rows = 0;

  function takeBytes(): Buffer {
    const bytes = Buffer.from(writer.getBuffer());
    writer.index = 0;
    return bytes;
  }
  function* endGroup() {
    const start = writer.offset;
    const written = [];
    for (const chunk of chunks) {
      written.push(chunk.write(writer));
      yield takeBytes();
    }
    file.row_groups.push({
      columns: written,
      num_rows: BigInt(rows),
      total_byte_size: BigInt(writer.offset - start),
    });
    file.num_rows += BigInt(rows);
    rows = 0;
  }

  for await (const batch of batches) {
    for (let from = 0, to, length = lengthOf(batch[0]); from < length; from = to) {
      to = Math.min(length, from + groupRows - rows);
      for (const [index, chunk] of chunks.entries()) chunk.add(batch[index], from, to);
      rows += to - from;
      if (rows === groupRows) yield* endGroup();
    }
  }
  if (rows > 0) yield* endGroup();
  await file.finish();
  yield takeBytes();
}
