import { runExperiment } from 'medvec';
import { beforeAll, expect, test } from 'vitest';
import { data } from './data.js';

// The expected values were computed with numpy and scipy.

const ontology = (...parts) => data('ontologies', ...parts);
let run;
const score = (evaluator, metric) =>
  run.scores.find((found) => found.evaluator === evaluator && found.metric === metric);

beforeAll(async () => {
  const pairs = ontology('namcs', 'may-treat.tsv');
  const onCuis = (...parts) => ({ use: 'pair-relatedness', pairs: ontology(...parts), embeddings: ['cuis'] });
  run = await runExperiment({
    labels: [{ path: data('events', 'namcs-2006-2010', 'drugid_labels.csv'), system: 'Multum' }],
    embeddings: {
      namcs: { file: data('embeddings', 'namcs-32.txt.gz') },
      kgraph: { file: data('embeddings', 'kgraph', 'm_embeds.csv.gz'), system: 'CUI' },
      cuis: {
        from: 'namcs',
        map: [
          {
            path: ontology('namcs', 'drug-to-cui.csv'),
            from: { column: 'DRUGID', system: 'Multum' },
            to: { column: 'CUI', system: 'CUI' },
          },
          { path: ontology('namcs', 'icd9-to-cui.csv'), from: { system: 'ICD9CM' }, to: { system: 'CUI' } },
        ],
      },
    },
    evaluators: {
      fine: { use: 'group-relatedness', groups: ontology('ccs-icd9', '$dxref 2015.csv') },
      coarse: {
        use: 'group-relatedness',
        groups: ontology('ccs-icd9', 'ccs_multi_dx_tool_2015.csv.gz'),
        level: 2,
      },
      treat: { use: 'pair-relatedness', pairs, analogies: true },
      power: { use: 'statistical-power', pairs },
      auc: { use: 'pair-auc', pairs },
      types: {
        use: 'conceptual-similarity',
        types: data('embeddings', 'kgraph', 'df_embeds_dict.csv'),
        columns: ['id', 'group'],
        system: 'CUI',
        embeddings: ['kgraph'],
      },
      'paper-treat': onCuis('choi-2016', 'may_treat_cui.txt'),
      'paper-prevent': onCuis('choi-2016', 'may_prevent_cui.txt'),
      'cui2vec-treat': onCuis('cui2vec-benchmarks', 'ndf_rt', 'may_treat.txt'),
      ratings: {
        use: 'rating-correlation',
        ratings: ontology('cui2vec-benchmarks', 'similarity_and_relatedness', 'UMNSRS_relatedness.csv'),
        embeddings: ['cuis'],
      },
    },
  });
});

test.each([
  ['fine', 'ndcg', 0.26128, 2837],
  ['coarse', 'ndcg', 0.32885, 2761],
  ['treat', 'neighbours', 0.43932, 412],
  ['treat', 'mean-seed', 0.3266, 412],
  ['treat', 'best-seed', 0.50728, 412],
  ['paper-treat', 'neighbours', 0.53385, 384],
  ['cui2vec-treat', 'neighbours', 0.53385, 384],
  ['paper-prevent', 'neighbours', 0.4, 50],
  ['ratings', 'spearman', 0.48206, 95],
])(
  '%s: %s is %f over %i queries, within its interval and above random vectors',
  (evaluator, metric, expected, queries) => {
    const { value, n, interval, baselines } = score(evaluator, metric);
    expect([value, n]).toEqual([expect.closeTo(expected, 3), queries]);
    expect(interval[0]).toBeLessThan(value);
    expect(interval[1]).toBeGreaterThan(value);
    expect(baselines.random).toBeLessThan(interval[0]);
  },
);

test('every known pair is a seed', () => {
  expect(score('treat', 'mean-seed').covered.pairs).toBe(1600);
});

test.each([
  ['Disease or Syndrome', 4.8643, 1.802, 366],
  ['Neoplastic Process', 3.576, 2.0534, 136],
  ['Finding', 1.3454, 0.9315, 103],
])('MCSM of %s is %f ± %f', (type, value, sd, n) => {
  expect(score('types', type)).toMatchObject({
    value: expect.closeTo(value, 3),
    sd: expect.closeTo(sd, 3),
    n,
  });
});

test('power and AUC agree with those over all pairs, to within their random draws', () => {
  expect(Math.abs(score('power', 'power').value - 0.57)).toBeLessThan(0.02);
  expect(Math.abs(score('auc', 'auc').value - 0.8563)).toBeLessThan(0.005);
});

test('the drugs nearest to diabetes', () => {
  const drugs = run.embeddings.namcs.neighbours('25000', { system: 'Multum', k: 3 });
  expect(drugs.map(({ label, similarity }) => `${label} ${similarity.toFixed(4)}`)).toEqual([
    'METFORMIN 0.9149',
    'ACARBOSE 0.9016',
    'PIOGLITAZONE 0.8946',
  ]);
});
