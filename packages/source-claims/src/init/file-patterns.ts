import { basename, sep } from 'node:path';
import { compareText, matchPaths } from '@medvec/sdk/unstable';
import { withoutExtension } from '../layouts/data-files.js';

/**
 * A glob for just these files, below `root`. It keeps the words that all their names begin or end with, and never
 * part of a word or a long number: those may be what is left of a patient's name or id.
 */
export function globFor(files: string[], root: string): string | undefined {
  const below = files.map((file) =>
    (file.startsWith(root + sep) ? file.slice(root.length + 1) : basename(file)).split(sep),
  );
  const start = files[0].slice(0, -below[0].join(sep).length);
  const last = below[0].length - 1;
  const extension = files[0].slice(withoutExtension(files[0]).length);
  const barest = below[0].map((_, depth) => (depth === last ? `*${extension}` : '*'));
  const shared = below[0].map((_, depth) => sharedWords(below.map((names) => names[depth] ?? '')));
  const wanted = files.toSorted(compareText).join();
  return (files.length > 1 ? [shared, barest] : [barest])
    .map((names) => start + names.join(sep))
    .find((pattern) => matchPaths(pattern).join() === wanted);
}

function sharedWords(names: string[]): string {
  const words = names.map((name) => name.match(/\p{L}+|\d+|./gsu) ?? []);
  const shortest = words.reduce((least, { length }) => Math.min(least, length), Infinity);
  const isShared = (at: number) =>
    !looksLikeId(words[0].at(at)!) && words.every((own) => own.at(at) === words[0].at(at));
  let [head, tail] = [0, 0];
  while (head < shortest && isShared(head)) head++;
  if (words.every(({ length }) => length === head)) return names[0];
  while (head + tail < shortest && isShared(-1 - tail)) tail++;
  return `${words[0].slice(0, head).join('')}*${words[0].slice(words[0].length - tail).join('')}`;
}

/** More digits than a year has. */
export function looksLikeId(name: string): boolean {
  return /\d{5}/.test(name);
}
