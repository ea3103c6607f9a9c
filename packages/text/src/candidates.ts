import type { Candidate, Finding } from '@medvec/core';

/** The first of each concept. */
export function distinct<Item extends Candidate>(candidates: Item[]): Item[] {
  return candidates.filter(
    ({ concept }, at) => candidates.findIndex((other) => other.concept === concept) === at,
  );
}

/** Each part's best candidate, with the best for the whole phrase first if it is among them; then the others. */
export function mergeAnswers(
  answers: readonly { text: string; candidates: Candidate[] }[],
  best: Candidate | undefined,
  isKept: (candidate: Candidate) => boolean,
) {
  const findings: Finding[] = answers.map(({ text, candidates }) => ({ text, ...candidates[0] }));
  const leaders = distinct(answers.map(({ candidates }) => candidates[0])).sort(
    (a, b) => Number(b.concept === best?.concept) - Number(a.concept === best?.concept),
  );
  const rest = answers
    .flatMap(({ candidates }) => candidates.slice(1))
    .sort((a, b) => b.probability - a.probability);
  return { candidates: distinct([...leaders, ...rest]).filter(isKept), findings };
}

/** The most candidates that a built-in model gives for a phrase. */
export const mostCandidates = 50;
