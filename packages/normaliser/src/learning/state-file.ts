import { createHash } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError, messageOf } from '@medvec/core';

export const formatVersion = 1;
const arrayTypes = { Float32Array, Uint32Array };

type Marker = { $map?: [unknown, unknown][]; $array?: keyof typeof arrayTypes; start: number; end: number };

/** Writes plain data, Maps and typed arrays: the arrays to model.bin and the rest to model.json. */
export async function writeState(folder: string, state: object): Promise<void> {
  const parts: Uint8Array[] = [];
  const hash = createHash('sha256');
  let end = 0;
  const json = JSON.stringify(state, (_, value: unknown) => {
    if (value instanceof Map) return { $map: [...value] };
    if (!ArrayBuffer.isView(value)) return value;
    parts.push(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
    hash.update(parts.at(-1)!);
    return { $array: value.constructor.name, start: end, end: (end += value.byteLength) };
  });
  const head = `"formatVersion":${formatVersion},"sha256":"${hash.digest('hex')}"`;
  await writeFile(join(folder, 'model.bin'), parts);
  await writeFile(join(folder, 'model.json'), `{${head},"state":${json}}\n`);
}

export function checkFormatVersion(found: unknown): void {
  if (found === formatVersion) return;
  throw new Error(`its formatVersion is ${String(found)}, and this version of medvec reads ${formatVersion}`);
}

export async function readState<State>(folder: string): Promise<State> {
  try {
    const bytes = await readFile(join(folder, 'model.bin'));
    const file = JSON.parse(await readFile(join(folder, 'model.json'), 'utf8'), (_, value: Marker | null) => {
      if (value?.$map) return new Map(value.$map);
      if (!value?.$array) return value;
      return new arrayTypes[value.$array](new Uint8Array(bytes.subarray(value.start, value.end)).buffer);
    }) as { formatVersion: number; sha256: string; state: State };
    checkFormatVersion(file.formatVersion);
    if (file.sha256 !== createHash('sha256').update(bytes).digest('hex')) {
      throw new Error('model.bin is not as it was saved');
    }
    return file.state;
  } catch (cause) {
    throw new InputError(
      `The model in ${folder} cannot be read (${messageOf(cause)}). Copy the whole folder again, or fit it anew.`,
      { cause },
    );
  }
}
