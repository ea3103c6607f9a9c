import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError, messageOf } from '@medvec/core';

const formatVersion = 2;
const digestBytes = 32;
const arrayTypes = { Float32Array, Uint32Array };

type Marker = { $map?: [unknown, unknown][]; $array?: keyof typeof arrayTypes; start: number; end: number };

/** Writes plain data, Maps and typed arrays: the arrays to model.bin and the rest to model.json. */
export async function writeState(folder: string, state: object): Promise<void> {
  const parts: Uint8Array[] = [];
  let end = 0;
  const json = JSON.stringify({ formatVersion, state }, (_, value: unknown) => {
    if (value instanceof Map) return { $map: [...value] };
    if (!ArrayBuffer.isView(value)) return value;
    parts.push(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
    return { $array: value.constructor.name, start: end, end: (end += value.byteLength) };
  });
  await writeFile(join(folder, 'model.json'), json);
  await writeFile(join(folder, 'model.bin'), [...parts, digestOf(json, parts)]);
}

export function hasState(folder: string): boolean {
  return ['model.json', 'model.bin'].some((file) => existsSync(join(folder, file)));
}

/** @param fromFormat1 Brings a state of that format up to date. */
export async function readState<State>(
  folder: string,
  fromFormat1 = (state: never): object => state,
): Promise<State> {
  try {
    const json = await readFile(join(folder, 'model.json'), 'utf8');
    const bytes = await readFile(join(folder, 'model.bin'));
    const file = JSON.parse(json, (_, value: Marker | null) => {
      if (value?.$map) return new Map(value.$map);
      if (!value?.$array) return value;
      return new arrayTypes[value.$array](new Uint8Array(bytes.subarray(value.start, value.end)).buffer);
    }) as { formatVersion: number; state: State };
    checkFormatVersion(file.formatVersion, formatVersion);
    if (!digestOf(json, [bytes.subarray(0, -digestBytes)]).equals(bytes.subarray(-digestBytes))) {
      throw new Error('its files are not as they were saved');
    }
    return file.formatVersion === 1 ? (fromFormat1(file.state as never) as State) : file.state;
  } catch (cause) {
    throw new InputError(
      `The model in ${folder} cannot be read (${messageOf(cause)}). Copy the whole folder again, or fit it anew.`,
      { cause },
    );
  }
}

export function checkFormatVersion(found: unknown, newest: number): void {
  if (Number.isInteger(found) && Number(found) >= 1 && Number(found) <= newest) return;
  throw new Error(`its formatVersion is ${String(found)}, and this version of medvec reads up to ${newest}`);
}

/** Of both files. It ends model.bin. */
function digestOf(json: string, parts: Uint8Array[]): Buffer {
  return parts.reduce((hash, part) => hash.update(part), createHash('sha256').update(json)).digest();
}
