import { existsSync } from 'node:fs';
import { dirname, relative, sep } from 'node:path';
import { escapePath, globSync } from 'tinyglobby';
import { compareText, countOf, InputError, type OptionPath } from '@medvec/core';

/** What an absolute path stands for, in order: itself if it exists, or else the files that its `*` and `?` match. */
export function matchPaths(pattern: string): string[] {
  if (existsSync(pattern)) return [pattern];
  if (!/[*?]/.test(pattern)) return [];
  let folder = dirname(pattern);
  while (!existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder);
  const glob = relative(folder, pattern)
    .split(sep)
    .join('/')
    .replace(/[^*?]+/g, escapePath);
  return globSync(glob, { cwd: folder, absolute: true, expandDirectories: false }).sort(compareText);
}

/** As `matchPaths`, where matching nothing is the user's fault. */
export function expandPath(pattern: string): string[] {
  const paths = matchPaths(pattern);
  if (paths.length === 0) throw new InputError(missingPathMessage(pattern));
  return paths;
}

export function missingPathMessage(pattern: string): string {
  return /[*?]/.test(pattern) ? `No file matches ${pattern}.` : `There is no file or folder at ${pattern}.`;
}

/** The file that a path stands for, where a pattern must not match several. */
export function onlyFile(pattern: string, option: OptionPath): string {
  const paths = expandPath(pattern);
  if (paths.length === 1) return paths[0];
  throw new InputError(`${pattern} matches ${countOf(paths.length, 'file')}. Name one of them.`, { option });
}
