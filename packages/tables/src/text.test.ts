import { execFileSync } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { useTables } from './tables.fixtures.js';
import { readLines, readText } from './text.js';

const { folder, save } = useTables();

test.each(['utf8', 'cp1252'])('%s is read wherever its accents stand', async (encoding) => {
  for (const before of [0, 2 ** 18 - 1]) {
    for (const between of [0, 508, 509, 510, 511]) {
      const text = `${'a'.repeat(before)}é${' '.repeat(between)}€ café`;
      expect((await readText(save(iconv.encode(text, encoding)))).slice(before)).toBe(text.slice(before));
    }
  }
  expect(await readText(save(iconv.encode('café', encoding)))).toBe('café');
});

test('a CRLF that two reads split is one line end', async () => {
  const lengths = [];
  for await (const line of readLines(save(`${'a'.repeat(2 ** 18 - 1)}\r\nbb\r\rc`)))
    lengths.push(line.length);
  expect(lengths).toEqual([2 ** 18 - 1, 2, 0, 1]);
});

test('a pipe is refused, with what to do', async () => {
  const path = `${folder}/pipe`;
  execFileSync('mkfifo', [path]);
  const writer = openSync(path, 'r+');
  await expect(readText(path)).rejects.toThrow(/is a pipe.*Save it to a file/);
  closeSync(writer);
});

test('what cannot be read is named', async () => {
  await expect(readText(`${folder}/absent.txt`)).rejects.toThrow(
    /There is no file or folder at .*absent\.txt/,
  );
  await expect(readText(folder)).rejects.toThrow(/is a folder/);
  await expect(readText(save('12345'), { limit: 4 })).rejects.toThrow(
    /longer than the limit of 4 characters/,
  );
});

test('files in UTF-8 and in Windows-1252 that were joined are read as each was written', async () => {
  const parts = ['utf8', 'cp1252', 'utf8'].map((encoding) => iconv.encode('Ménière, 5 µg\n', encoding));
  expect(await readText(save(Buffer.concat(parts)))).toBe('Ménière, 5 µg\n'.repeat(3));
});

test.each(['utf-16le', 'utf-16be', 'utf8'])(
  '%s with a byte-order mark is read, across reads too',
  async (encoding) => {
    const text = `${'a'.repeat(2 ** 17 - 2)}🤕 γ\n`;
    expect(await readText(save(iconv.encode(text, encoding, { addBOM: true })))).toBe(text);
  },
);
