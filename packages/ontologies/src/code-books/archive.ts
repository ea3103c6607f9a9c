import { readFile, stat, writeFile } from 'node:fs/promises';
import { basename, extname } from 'node:path';
import { InputError, messageOf } from '@medvec/core';
import { startOf, type Tables } from '@medvec/tables';
import { publishedFiles } from './published.js';

const mostMegabytes = 500;

/** A file to read, and the name that tells what it is. */
export interface NamedFile {
  path: string;
  name: string;
}

/** The file itself or, of a zip archive, scratch copies of its published files of names, or of its only file. */
export async function unpack(path: string, tables: Tables): Promise<NamedFile[]> {
  const itself = [{ path, name: basename(path) }];
  if (!(await startOf(path)).startsWith('PK\x03\x04')) return itself;
  const tooLarge = new InputError(
    `${path} is past the limit of ${mostMegabytes} MB for an archive. Unpack it first.`,
  );
  if ((await stat(path)).size > mostMegabytes * 1e6) throw tooLarge;

  const [{ unzipSync }, bytes] = [await import('fflate'), await readFile(path)];
  const unzip = (filter: (entry: { name: string; originalSize: number }) => boolean) => {
    try {
      return unzipSync(bytes, { filter });
    } catch (cause) {
      throw new InputError(`${path} is a damaged zip file (${messageOf(cause)}). Download it again.`, {
        cause,
      });
    }
  };
  const sizes = new Map<string, number>();
  unzip(({ name, originalSize }) => {
    if (!/\/$|^__MACOSX\//.test(name)) sizes.set(name, originalSize);
    return false;
  });
  if (sizes.has('[Content_Types].xml') || sizes.has('xl/workbook.xml')) return itself;

  const chosen = chooseEntries([...sizes.keys()]);
  if (chosen.length === 0) {
    throw new InputError(
      `${path} holds no published file of names that medvec knows, among ${[...sizes.keys()].slice(0, 8).join(', ')}. ` +
        'Unpack it, and name the table.',
    );
  }
  if (chosen.reduce((sum, name) => sum + sizes.get(name)!, 0) > mostMegabytes * 1e6) throw tooLarge;
  const files = [];
  for (const [name, content] of Object.entries(unzip(({ name }) => chosen.includes(name)))) {
    const copy = tables.scratchFile(/^\.\w+$/.test(extname(name)) ? extname(name).slice(1) : 'txt');
    await writeFile(copy, content, { mode: 0o600 });
    files.push({ path: copy, name: basename(name) });
  }
  return files;
}

/** One file for each system. Of two revisions, the later name. */
function chooseEntries(entries: string[]): string[] {
  if (entries.length === 1) return entries;
  const chosen = new Map<string, string>();
  for (const { system, name } of publishedFiles) {
    const entry = entries.toSorted().findLast((own) => name.test(basename(own)));
    if (entry && !chosen.has(system)) chosen.set(system, entry);
  }
  return chosen.size > 0
    ? [...chosen.values()]
    : entries.filter((own) => /^CONCEPT\.csv$/i.test(basename(own)));
}
