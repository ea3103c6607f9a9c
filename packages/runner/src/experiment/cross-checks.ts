import { isRecord, listOf, suggest, type Fault, type OptionPath, type Reference } from '@medvec/core';
import { checkEntry } from '@medvec/normaliser';
import { sections, type ResolvedConfig, type Section, type TrainedEntry } from './schema.js';

/** Faults between the entries of a config. It also runs on configs that failed their schema. */
export function crossCheck(config: ResolvedConfig, references: Reference[], known: Fault[]): Fault[] {
  const namesIn = (section: Section) => (isRecord(config[section]) ? Object.keys(config[section]) : []);
  const sound = (section: Section) =>
    namesIn(section).filter((name) => !known.some(({ option }) => startsWith(option, [section, name])));

  return [
    ...sections.flatMap((section) => nameFaults(section, namesIn(section))),
    ...namesIn('embeddings').flatMap((name) =>
      sourceFaults(name, config.embeddings[name], namesIn('sources')),
    ),
    ...embeddingReferenceFaults(references, namesIn('embeddings')),
    ...sound('normalisers').flatMap((name) =>
      checkEntry(config.normalisers[name]).map(({ option, message }) => ({
        option: ['normalisers', name, ...option],
        message,
      })),
    ),
  ];
}

export function startsWith(option: OptionPath, prefix: OptionPath): boolean {
  return prefix.every((step, i) => option[i] === step);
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

function sourceFaults(name: string, entry: unknown, sources: string[]): Fault[] {
  if (!isRecord(entry)) return [];
  const { source, weights } = entry as Partial<TrainedEntry>;
  const faults: Fault[] = listOf(source).flatMap((wanted, i) =>
    typeof wanted !== 'string' || sources.includes(wanted)
      ? []
      : {
          option: ['embeddings', name, 'source', ...(Array.isArray(source) ? [i] : [])],
          message: `There is no source named "${wanted}". ${suggest(wanted, sources)}`,
        },
  );
  if (Array.isArray(weights) && weights.length !== listOf(source).length) {
    faults.push({ option: ['embeddings', name, 'weights'], message: 'Give one weight for each source.' });
  }
  return faults;
}

function embeddingReferenceFaults(references: Reference[], embeddings: string[]): Fault[] {
  const wanted = references.filter((reference) => reference.to === 'embedding');
  const dependsOn = (name: string, target: unknown, seen = new Set<string>()): boolean => {
    if (name === target) return true;
    if (seen.has(name)) return false;
    seen.add(name);
    return wanted.some(
      (next) => startsWith(next.option, ['embeddings', name]) && dependsOn(next.name, target, seen),
    );
  };
  return wanted.flatMap(({ option, name }) => {
    if (!embeddings.includes(name)) {
      return { option, message: `There is no embedding named "${name}". ${suggest(name, embeddings)}` };
    }
    const isCircular = option[0] === 'embeddings' && dependsOn(name, option[1]);
    return isCircular ? { option, message: `"${option[1]}" would be made from itself.` } : [];
  });
}
