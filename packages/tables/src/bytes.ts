import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { pipeline, Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { codeOf, InputError } from '@medvec/core';
import { missingPathMessage } from './paths.js';

const usualChunkBytes = 1 << 18;
/** For a look at the start of a file, of which there may be thousands. */
export const glanceBytes = 1 << 15;

/** Goes by content, because browsers unpack a download and keep its name. */
export async function isGzip(path: string): Promise<boolean> {
  try {
    const file = await open(path);
    const { buffer: start } = await file.read(Buffer.alloc(2), 0, 2, 0).finally(() => file.close());
    return start[0] === 0x1f && start[1] === 0x8b;
  } catch (error) {
    throw explain(error, path);
  }
}

/** A file's bytes in order, unpacked if it is gzip. A gzip file that was cut short, or fails its checksum, is an error. */
export async function* readBytes(
  path: string,
  signal?: AbortSignal,
  chunkBytes = usualChunkBytes,
): AsyncGenerator<Buffer> {
  const packed = await isGzip(path);
  const file = createReadStream(path, { highWaterMark: chunkBytes });
  const stream: Readable = packed ? pipeline(file, createGunzip({ chunkSize: chunkBytes }), () => {}) : file;
  try {
    for await (const chunk of stream) {
      signal?.throwIfAborted();
      yield chunk as Buffer;
    }
  } catch (error) {
    throw explain(error, path);
  } finally {
    file.destroy();
  }
}

/** DuckDB does not look at gzip's checksum. */
export async function checkGzip(path: string, signal?: AbortSignal): Promise<void> {
  await finished(Readable.from(readBytes(path, signal)).resume());
}

function explain(error: unknown, path: string): unknown {
  const fault = (message: string) => new InputError(message, { cause: error });
  switch (codeOf(error)) {
    case 'ENOENT':
    case 'ENOTDIR':
      return fault(missingPathMessage(path));
    case 'EISDIR':
      return fault(`${path} is a folder. Name a file in it.`);
    case 'ESPIPE':
    case 'ENXIO':
      return fault(`${path} is a pipe, and medvec reads its inputs more than once. Save it to a file first.`);
    case 'EACCES':
    case 'EPERM':
      return fault(`You do not have permission to read ${path}.`);
    case 'Z_BUF_ERROR':
    case 'Z_DATA_ERROR':
      return fault(`${path} is a gzip file that is truncated or damaged. Copy or download it again.`);
    default:
      return error;
  }
}
