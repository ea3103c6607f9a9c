import { createHash } from 'node:crypto';
import { appendFileSync, mkdtempSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { FileHashes } from './file-hashes.js';

const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
const large = Buffer.alloc(2 ** 25, 'rows\n');

function fileOf(bytes) {
  const folder = mkdtempSync(join(tmpdir(), 'medvec-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'claims.csv'), bytes);
  return join(folder, 'claims.csv');
}

/** Notes the file so many seconds from now. */
function noted(path, earlier, seconds = 60) {
  const hashes = new FileHashes(new AbortController().signal, () => earlier);
  onTestFinished(() => hashes.close());
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 1000 * seconds);
  hashes.note([path]);
  clock.mockRestore();
  return hashes;
}

test('a large file is not read again while the file system says the same of it, and its name is not kept', async () => {
  const path = fileOf(large);
  const first = noted(path);
  expect(await first.of(path)).toBe(sha256(large));
  const [state] = Object.keys(first.lasting);
  expect(first.lasting).toEqual({ [state]: sha256(large) });
  expect(state).toMatch(/^[0-9a-f]{64}$/);

  const earlier = { [state]: 'as remembered' };
  expect(await noted(path, earlier).of(path)).toBe('as remembered');
  utimesSync(path, 1, 1);
  expect(await noted(path, earlier).of(path)).toBe(sha256(large));
});

test('the hash of a file that was only just written is not kept, nor that of a small one', async () => {
  for (const [bytes, seconds] of [
    [large, 0],
    ['small', 60],
  ]) {
    const path = fileOf(bytes);
    const hashes = noted(path, undefined, seconds);
    expect(await hashes.of(path)).toBe(sha256(bytes));
    expect(hashes.lasting).toEqual({});
  }
});

test('a file that changes while it is being hashed has no hash', async () => {
  const path = fileOf(large);
  const hashes = noted(path);
  appendFileSync(path, 'one more\n');
  expect(await hashes.of(path)).toBeUndefined();
  expect(await hashes.changed()).toBe(path);
  expect(hashes.lasting).toEqual({});
});
