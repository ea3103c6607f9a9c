import { countOf, expandPath, InputError, type OptionPath } from '@medvec/core';

/** The file that a path stands for, where a pattern must not match several. */
export function onlyFile(pattern: string, option: OptionPath): string {
  const paths = expandPath(pattern);
  if (paths.length === 1) return paths[0];
  throw new InputError(`${pattern} matches ${countOf(paths.length, 'file')}. Name one of them.`, { option });
}
