/** How often each run of up to `order` words occurred, the words joined by spaces. */
export interface LanguageModel {
  order: number;
  counts: Map<string, number>;
}

const start = '^';
const end = '$';
const backoff = 0.4;

export function emptyLanguageModel(order: number): LanguageModel {
  return { order, counts: new Map() };
}

export function addSentence({ order, counts }: LanguageModel, words: readonly string[]): void {
  const padded = [start, ...words, end];
  for (let first = 0; first < padded.length; first++) {
    // The empty run is counted too: it is the context of single words.
    for (let length = 0; length <= order && first + length <= padded.length; length++) {
      const run = padded.slice(first, first + length).join(' ');
      counts.set(run, (counts.get(run) ?? 0) + 1);
    }
  }
}

/** The part of a sentence's likelihood that depends on the word at `position`, by stupid backoff. */
export function likelihoodAround(model: LanguageModel, words: readonly string[], position: number): number {
  const padded = [start, ...words, end];
  let likelihood = 1;
  for (let at = position + 1; at <= position + model.order && at < padded.length; at++) {
    likelihood *= likelihoodOfLast(model, padded.slice(Math.max(0, at + 1 - model.order), at + 1));
  }
  return likelihood;
}

function likelihoodOfLast(model: LanguageModel, run: string[]): number {
  const count = model.counts.get(run.join(' '));
  const context = model.counts.get(run.slice(0, -1).join(' ')) ?? 1;
  if (count) return count / context;
  return backoff * (run.length > 1 ? likelihoodOfLast(model, run.slice(1)) : 1 / context);
}
