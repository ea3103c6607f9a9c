import { createHash } from 'node:crypto';
import { closeSync, constants, openSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isRecord } from '@medvec/core';

const formatVersion = 1;
const { O_APPEND, O_CREAT, O_NOFOLLOW, O_TRUNC, O_WRONLY } = constants;
/** Lines that a later one has overruled, past which the record is written afresh. */
const mostStaleLines = 200;

/**
 * A folder's record of the files that commands wrote in it: a JSON line for each, of two hashes. It lies beside
 * them so that it moves with a copy of the folder. Where it is lost or damaged, they count as the user's own.
 */
function recordsIn(folder: string): string[] {
  const path = join(folder, '.medvec-outputs');
  // Only its owner can open a record, so in a shared folder each further user has their own.
  return [path, `${path}-${process.getuid?.() ?? 'user'}`];
}

function idOf(command: string, path: string): string {
  return createHash('sha256')
    .update(`${command}/${basename(path)}`)
    .digest('hex')
    .slice(0, 32);
}

function entriesOf(record: string): [output: string, sha256: string][] {
  const lines = attempt(() => readFileSync(record, 'utf8').split('\n')) ?? [];
  return lines.flatMap((line) => {
    const entry = attempt((): unknown => JSON.parse(line));
    if (!isRecord(entry) || entry.formatVersion !== formatVersion) return [];
    return [[String(entry.output), String(entry.sha256)]];
  });
}

/** The SHA-256 of what this command last wrote to `path`, if it ever did. */
export function recordedHash(command: string, path: string): string | undefined {
  return new Map(recordsIn(dirname(path)).flatMap(entriesOf)).get(idOf(command, path));
}

export function recordHash(command: string, path: string, sha256: string): void {
  const entry: [string, string] = [idOf(command, path), sha256];
  recordsIn(dirname(path)).some((record) => {
    const entries = [...entriesOf(record), entry];
    const current = new Map(entries);
    // Appending lets several commands write to one folder at once.
    const isAfresh = entries.length - current.size > mostStaleLines;
    const text = (isAfresh ? [...current] : [entry])
      .map(([output, sha256]) => `\n${JSON.stringify({ formatVersion, output, sha256 })}`)
      .join('');
    const flag = O_WRONLY | O_CREAT | O_NOFOLLOW | (isAfresh ? O_TRUNC : O_APPEND);
    const file = attempt(() => openSync(record, flag, 0o600));
    if (file === undefined) return false;
    attempt(() => writeFileSync(file, text));
    closeSync(file);
    return true;
  });
}

function attempt<Value>(act: () => Value): Value | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}
