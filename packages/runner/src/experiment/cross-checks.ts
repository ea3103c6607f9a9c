import { startsWith, type Reference } from '@medvec/config';
import { isRecord, listOf, suggest, type Fault } from '@medvec/core';
import { checkEntry } from '@medvec/coding';
import {
  sections,
  type EmbeddingEntry,
  type ResolvedConfig,
  type Section,
  type TrainedEntry,
} from './schema.js';

/** Faults between the entries of a config. It also runs on configs that failed their schema. */
export function crossCheck(config: ResolvedConfig, references: Reference[], known: Fault[]): Fault[] {
  const namesIn = (section: Section) => (isRecord(config[section]) ? Object.keys(config[section]) : []);
  const sound = (section: Section) =>
    namesIn(section).filter((name) => !known.some(({ option }) => startsWith(option, [section, name])));

  return [
    ...sections.flatMap((section) => nameFaults(section, namesIn(section))),
    ...sound('embeddings').flatMap((name) => weightFaults(name, config.embeddings[name] as TrainedEntry)),
    ...sound('embeddings').flatMap((name) => derivationFaults(name, config.embeddings[name])),
    ...referenceFaults(references, namesIn),
    ...sound('normalisers').flatMap((name) =>
      checkEntry(config.normalisers[name]).map(({ option, message }) => ({
        option: ['normalisers', name, ...option],
        message,
      })),
    ),
  ];
}

/** Names become file names, on any system. */
function nameFaults(section: Section, names: string[]): Fault[] {
  return names.flatMap((name) => {
    const option = [section, name];
    if (!/^[\p{L}\p{N}][\p{L}\p{N} _.+-]{0,149}$/u.test(name) || /(\.json|[. ])$/i.test(name)) {
      const message =
        'This cannot be the name of a file. Begin with a letter or digit, and go on with at most 150 letters, digits, spaces and _ . + -';
      return [{ option, message }];
    }
    const first = names.find((other) => other.toLowerCase() === name.toLowerCase());
    return first === name
      ? []
      : [{ option, message: `It differs from "${first}" only in case. Rename one.` }];
  });
}

function weightFaults(name: string, { source, weights }: TrainedEntry): Fault[] {
  if (!weights || weights.length === listOf(source).length) return [];
  return [{ option: ['embeddings', name, 'weights'], message: 'Give one weight for each source.' }];
}

function derivationFaults(name: string, entry: EmbeddingEntry): Fault[] {
  if (!('from' in entry) || entry.map || entry.align) return [];
  return [{ option: ['embeddings', name], message: 'With "from", give "map", "align" or both.' }];
}

/** Each reference must name a stage, and none may lead back to its own. */
function referenceFaults(references: Reference[], namesIn: (section: Section) => string[]): Fault[] {
  const edges = references
    .filter((reference) => reference.to === 'stage')
    .map((edge) => ({
      ...edge,
      from: edge.option.slice(0, 2).join('.'),
      target: `${edge.section}.${edge.name}`,
    }));
  const pathBetween = (start: string, end: string) => {
    const paths = new Map([[start, [start]]]);
    for (const [stage, path] of paths)
      for (const { from, target } of edges)
        if (from === stage && !paths.has(target)) paths.set(target, [...path, target]);
    return paths.get(end);
  };
  return edges.flatMap(({ option, section, format, name, from, target }) => {
    if (!namesIn(section).includes(name))
      return { option, message: `There is no ${format} named "${name}". ${suggest(name, namesIn(section))}` };
    const cycle = pathBetween(target, from);
    return cycle
      ? {
          option,
          message: `"${option[1]}" would be made from itself, in a cycle: ${[from, ...cycle].join(' needs ')}.`,
        }
      : [];
  });
}
