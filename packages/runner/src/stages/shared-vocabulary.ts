import {
  compareText,
  countOf,
  InputError,
  message,
  Random,
  total,
  type EvaluatorRecord,
  type Log,
} from '@medvec/core';

export interface SharedVocabulary extends Pick<EvaluatorRecord, 'subjects' | 'skipped' | 'coverage'> {
  keys: string[];
}

/**
 * Chooses an evaluator's subjects, and the keys on which it compares them.
 * @param candidates The keys of each embedding.
 * @param known The keys that the ontology has, if the evaluator says.
 * @param named Whether the user chose the candidates, so that none may be skipped.
 */
export function shareVocabulary(
  candidates: Map<string, readonly string[]>,
  known: ReadonlySet<string> | undefined,
  named: boolean,
  log: Log,
): SharedVocabulary {
  const countKnown = (keys: readonly string[]) =>
    known ? keys.filter((key) => known.has(key)).length : keys.length;
  const subjects = [...candidates.keys()].filter((name) => countKnown(candidates.get(name)!) > 0);
  const skipped = [...candidates.keys()].filter((name) => !subjects.includes(name));
  if (skipped.length > 0 && (named || subjects.length === 0)) {
    const keys = candidates.get(skipped[0])!;
    throw new InputError(
      `0 of ${countOf(keys.length, 'key')} of "${skipped[0]}" matched the ontology.\n` +
        `Its keys look like ${sample(keys)}; the ontology's like ${sample(known!)}.\n` +
        'Check the "system" of each, or map the embedding to the ontology\'s vocabulary.',
    );
  }
  if (skipped.length > 0) log.info(`Skipped ${skipped.join(', ')}: no key matches the ontology.`);

  const holders = new Map<string, number>();
  for (const name of subjects)
    for (const key of candidates.get(name)!) holders.set(key, (holders.get(key) ?? 0) + 1);
  const heldBy = (count: number) => [...holders.keys()].filter((key) => holders.get(key) === count);
  const keys = heldBy(subjects.length);
  if (countKnown(keys) === 0) {
    throw new InputError(
      `${subjects.join(', ')} share no key that the ontology knows. List under "embeddings" those that can be compared.`,
    );
  }

  const nearlyShared = heldBy(subjects.length - 1);
  for (const name of subjects) {
    const own = new Set(candidates.get(name));
    const without = keys.length + nearlyShared.filter((key) => !own.has(key)).length;
    if (without < 2 * keys.length) continue;
    log.warn(
      message`"${name}" cuts the shared vocabulary from ${total(without)} to ${total(keys.length, 'concept')}, which changes every score here. To leave it out, list the others under "embeddings".`,
    );
  }

  // Ties go to the earlier key, so the order must tell nothing of spelling or frequency.
  new Random('shared vocabulary').shuffle(keys.sort(compareText));
  return { subjects, skipped, keys, coverage: { shared: keys.length, known: countKnown(keys) } };
}

function sample(keys: Iterable<string>): string {
  return [...keys].slice(0, 3).join(', ');
}
