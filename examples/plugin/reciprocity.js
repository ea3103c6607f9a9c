import { definePlugin, nearestNeighbours, Options, tokens, Type } from 'medvec/plugin';

export default definePlugin({
  kind: 'evaluator',
  name: 'reciprocity',
  description:
    "The share of a concept's neighbours that count it among theirs. It is low where a few hubs are near everything.",
  options: Options({
    k: Type.Integer({ minimum: 1, default: 10, description: 'How many neighbours count.' }),
  }),
  create: ({ k }, container) => ({
    async evaluate(embedding) {
      const nearest = await nearestNeighbours(embedding, { k }, container.resolve(tokens.kernels));
      const values = nearest.map(
        ({ rows }, own) => rows.filter((row) => nearest[row].rows.includes(own)).length / k,
      );
      const value = values.reduce((sum, share) => sum + share, 0) / values.length;
      // With a value for each query, medvec adds intervals and paired differences.
      return [{ metric: 'reciprocity', value, n: values.length, queries: { ids: embedding.keys, values } }];
    },
  }),
});
