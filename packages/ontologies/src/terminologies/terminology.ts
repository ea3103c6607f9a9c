import { dirname, join } from 'node:path';
import { readdirSync } from 'node:fs';
import { InputError, listOf, remember, suggest, type Term } from '@medvec/core';
import type { FileOf } from '../options.js';

export type TerminologyFile = FileOf<'terminology'>;

export interface PublishedTerm extends Term {
  /** The name's own key, where it has one: in MedDRA, its lowest-level term. */
  id?: string;
  /** It is how people say this, but may mean more: "rash" for "skin rash". */
  isBroad?: true;
}

export interface Terminology {
  /** Each concept's preferred name comes before its others. */
  terms: PublishedTerm[];
  /** From an alternative or a retired id to the concept that it stands for. */
  otherIds: Map<string, string>;
  /** In MedDRA, each preferred term's primary system organ class. */
  organClasses?: Map<string, Term>;
}

/** Refuses the options that mean nothing for a format. */
export function refuseFilters(
  file: TerminologyFile,
  format: string,
  filters: ('source' | 'domain' | 'language')[],
): void {
  const given = filters.find((filter) => file[filter] !== undefined);
  if (given) throw new InputError(`${format} has one ${given}. Remove \`${given}\`.`, { option: [given] });
}

export function partialRelease(path: string, lacking: string): InputError {
  return new InputError(
    `${path} lacks ${lacking}. It was cut short, or is from another release. Use the files of one whole release, ` +
      'and narrow it with `branch`.',
    { option: ['path'] },
  );
}

/** Follows an id's replacements to one that is current. There is none where they part, end or go round. */
export function currentOf(
  id: string,
  replacements: ReadonlyMap<string, readonly string[]>,
  isCurrent: (id: string) => boolean,
): string | undefined {
  const passed = new Set([id]);
  for (const one of passed) {
    if (isCurrent(one)) return one;
    const next = new Set(replacements.get(one));
    if (next.size === 1) passed.add([...next][0]);
  }
  return undefined;
}

/** Refuses a value that the file does not have, which would otherwise leave a part out in silence. */
export function checkKnown(
  file: TerminologyFile,
  option: 'source' | 'domain' | 'language',
  known: Iterable<string>,
) {
  const names = [...new Set(known)].sort();
  const unknown = listOf(file[option]).find((wanted) => !names.includes(wanted));
  if (unknown === undefined) return;
  throw new InputError(`${file.path} has no ${option} "${unknown}". ${suggest(unknown, names)}`, {
    option: [option],
  });
}

export function unknownBranch({ path }: TerminologyFile, root: string, example: string): InputError {
  return new InputError(`${path} has no concept "${root}". Its concepts look like ${example}.`, {
    option: ['branch'],
  });
}

/** The roots, and all that is below them. */
export function descendantsOf(roots: readonly string[], links: Iterable<readonly string[]>): Set<string> {
  const children = new Map<string, string[]>();
  for (const [parent, child] of links) remember(children, parent, () => []).push(child);
  const found = new Set(roots);
  for (const concept of found) for (const child of children.get(concept) ?? []) found.add(child);
  return found;
}

/** The file of the same release that has this name, in any letter case and with any ending, or this one. */
export function fileBeside({ path }: TerminologyFile, name: string, ending = '.'): string | undefined {
  const found = readdirSync(dirname(path))
    .sort()
    .find((file) => file.toUpperCase().startsWith(name + ending));
  return found && join(dirname(path), found);
}

export function neededBeside(file: TerminologyFile, name: string, option: string): string {
  const found = fileBeside(file, name);
  if (found) return found;
  throw new InputError(
    `\`${option}\` needs the release's ${name} file, in the same folder as ${file.path}.`,
    {
      option: [option],
    },
  );
}
