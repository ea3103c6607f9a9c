import { readFileSync } from 'node:fs';
import type { Mention, TextReader } from '@medvec/core';

const labels: Record<string, (mention: Mention) => boolean> = {
  affirmed: (one) => !(one.negated || one.past || one.hypothetical || one.uncertain || one.someoneElse),
  negated: (one) => one.negated,
  past: (one) => one.past && !one.negated && !one.someoneElse,
  'someone else': (one) => one.someoneElse && !one.negated,
  'hypothetical or uncertain': (one) => (one.hypothetical || one.uncertain) && !one.negated,
};

/** Whether each target has a mention in the expected context, or has none where none is expected. */
export function isRight(text: string, targets: string, expected: string, mentions: Mention[]): boolean {
  return targets.split(';').every((target) => {
    const start = text.search(new RegExp(`\\b${target}\\b`));
    const mention = mentions.find((one) => one.start < start + target.length && one.end > start);
    return expected.split('|').some((label) => (mention ? labels[label]?.(mention) : label === 'no mention'));
  });
}

/** The cases of contexts.tsv that are right, by kind. They are model-labelled, and no rule is tuned on them. */
export async function scoreCases(model: Pick<TextReader, 'annotate'>) {
  const lines = readFileSync(new URL('contexts.tsv', import.meta.url), 'utf8')
    .trim()
    .split('\n')
    .slice(1);
  const cases = lines.map((line) => line.replaceAll('\\n', '\n').split('\t'));
  const found = await model.annotate(cases.map(([, text]) => text));
  const right = cases.filter(([, text, target, expected], row) =>
    isRight(text, target, expected, found[row]),
  );
  return [...new Set(cases.map(([kind]) => kind)), 'all'].map((kind) => {
    const count = (rows: string[][]) => rows.filter(([own]) => kind === own || kind === 'all').length;
    return { Kind: kind, Cases: count(cases), Right: count(right) };
  });
}
