import { open, type FileHandle } from 'node:fs/promises';
import { parquetMetadataAsync, type FileMetaData } from 'hyparquet';

export async function readFooter(file: FileHandle): Promise<FileMetaData> {
  const { size } = await file.stat();
  return parquetMetadataAsync(
    { byteLength: size, slice: (start, end = size) => readAt(file, start, end) },
    { initialFetchSize: 1 << 16 },
  );
}

/** A text that is the same for files with the same columns and types. */
export async function schemaText(path: string): Promise<string> {
  const file = await open(path);
  const { schema } = await readFooter(file).finally(() => file.close());
  return JSON.stringify(schema);
}

export async function readAt(file: FileHandle, start: number, end: number): Promise<ArrayBuffer> {
  const bytes = new Uint8Array(end - start);
  const { bytesRead } = await file.read(bytes, 0, bytes.length, start);
  if (bytesRead < bytes.length) throw new RangeError('The file is cut short.');
  return bytes.buffer;
}
