export const score = (subject, value, more = {}) => ({
  subject,
  evaluator: 'e',
  metric: 'm',
  value,
  n: 100,
  interval: null,
  baselines: {},
  ...more,
});

export const gap = (b, value, interval) => ({ evaluator: 'e', metric: 'm', a: 'best', b, value, interval });

/** Results in which every subject is an embedding. */
export function resultsOf(scores, { differences = [], seen = {} } = {}) {
  return {
    scores,
    differences,
    embeddings: Object.fromEntries(scores.map(({ subject }) => [subject, { seen: seen[subject] }])),
    evaluators: Object.fromEntries(scores.map(({ evaluator }) => [evaluator, { coverage: {} }])),
  };
}
