import { readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { globSync } from 'tinyglobby';

export const checkout = resolve(import.meta.dirname, '..');

export const find = (...patterns) =>
  globSync(patterns, { cwd: checkout, ignore: ['examples/data', '**/runs'] }).sort();

export const pages = find('README.md', 'docs/**/*.md', 'examples/**/README.md');

export function readPage(page) {
  return readFileSync(resolve(checkout, page), 'utf8');
}

/** A page's fenced blocks, in order, each with the offset of its text. One that begins with a file's name is that file. */
export function codeBlocks(page) {
  return [...readPage(page).matchAll(/^```(\w*)\n([^]*?)^```$/dgm)].map(
    ({ 1: language, 2: text, indices }) => ({
      language,
      text,
      start: indices[2][0],
      file: /^(?:#|\/\/) ([\w-]+\.\w+)\n/.exec(text)?.[1],
    }),
  );
}

export function isRun({ language }) {
  return ['sh', 'js', 'python'].includes(language);
}

/** The guide whose files a page's examples use, as in "The examples continue from [the first run](…)". */
export function continuesFrom(page) {
  const link = /continues? from \[[^\]]+\]\(([^)#]+)/.exec(readPage(page));
  return link ? join(dirname(page), link[1]) : undefined;
}
