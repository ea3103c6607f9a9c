// An evaluator that reads a source, in plain JavaScript with no imports.
export default {
  kind: 'evaluator',
  name: 'cohesion',
  description: "The mean cosine between concepts that follow each other in a patient's bags.",
  options: {
    type: 'object',
    // The format makes the source an input of this stage: if it changes, the score is worked out again.
    properties: { source: { type: 'string', format: 'source', description: 'The source to read.' } },
    required: ['source'],
    additionalProperties: false,
  },
  create: ({ source }, container) => ({
    async evaluate({ keys, vectors }) {
      const corpus = await (await container.resolve(Symbol.for('medvec.sources'))(source)).corpus();
      const dimensions = vectors.shape[1];
      const byKey = new Map(
        keys.map((key, row) => [key, vectors.data.subarray(row * dimensions, (row + 1) * dimensions)]),
      );
      const vectorOf = corpus.vocabulary.keys.map((key) => byKey.get(key));

      const totals = new Map();
      for (let block = 0; block < corpus.blocks; block++) {
        container.resolve(Symbol.for('medvec.signal')).throwIfAborted();
        const { offsets, concepts, patients } = await corpus.readBlock(block);
        patients.forEach((patient, bag) => {
          for (let at = offsets[bag] + 1; at < offsets[bag + 1]; at++) {
            const [a, b] = [vectorOf[concepts[at - 1]], vectorOf[concepts[at]]];
            if (!a || !b) continue;
            const { sum = 0, pairs = 0 } = totals.get(patient) ?? {};
            totals.set(patient, { sum: sum + cosine(a, b), pairs: pairs + 1 });
          }
        });
      }
      // A value for each patient, so that the interval resamples patients.
      const values = [...totals.values()].map(({ sum, pairs }) => sum / pairs);
      const value = values.reduce((sum, mean) => sum + mean, 0) / values.length;
      return [
        {
          metric: 'cosine',
          value,
          n: values.length,
          queries: { ids: [...totals.keys()].map(String), values },
        },
      ];
    },
  }),
};

function cosine(a, b) {
  const dot = (x, y) => x.reduce((sum, value, column) => sum + value * y[column], 0);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) || 0;
}
