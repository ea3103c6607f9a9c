import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';

export const checkout = resolve(import.meta.dirname, '..');

export function readPage(page) {
  return readFileSync(resolve(checkout, page), 'utf8');
}

/** A page's fenced blocks, in order. */
export function codeBlocks(page) {
  return [...readPage(page).matchAll(/^```(\w*)\n([^]*?)^```$/gm)].map(([, language, text]) => ({
    language,
    text,
  }));
}
