import { checkPlugin } from 'medvec/testing';
import { expect, test } from 'vitest';
import { builtIns } from '../build/built-ins.js';
import { claimsSource, plantedClaims, project } from './experiments.fixtures.js';

const lines = (count, line) => Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');
const words = 'head headache sick stomach queasy nausea sleep night awake insomnia'.split(' ');

const files = {
  ...plantedClaims(),
  'edges.tsv': lines(20, (n) => `T:${n}\tT:${n + 1}\t${n + 5}`),
  'documents.txt': lines(20, (n) => `a b c ${words[n % 10]}`),
  'pairs.csv': `drug,disease\n${lines(50, (n) => `Drug:${n},Disease:${n % 20}`)}`,
  'ratings.csv': `a,b,rating\n${lines(20, (n) => `T:${n},T:${n + 1},${n % 7}`)}`,
  'words.txt': lines(10, (n) => `${words[n]} ${n % 3} ${n % 4} ${n - 5}`),
};

const pairs = { pairs: 'pairs.csv' };
const optionsOf = {
  claims: [{ tables: claimsSource.tables }],
  graph: [{ path: 'edges.tsv' }],
  text: [{ path: 'documents.txt' }],
  affinity: [{ dimensions: 16 }],
  informed: [{ dimensions: 16 }, { dimensions: 16, cover: 'labels' }],
  svd: [{ dimensions: 16 }],
  skipgram: [
    { dimensions: 16 },
    { dimensions: 16, loss: 'hierarchical-softmax' },
    { dimensions: 16, samples: 10_000 },
  ],
  'group-relatedness': [{ groups: 'groups.csv' }],
  'conceptual-similarity': [{ types: 'groups.csv' }],
  'pair-relatedness': [{ ...pairs, analogies: true }],
  'statistical-power': [pairs],
  'pair-auc': [pairs],
  'rating-correlation': [{ ratings: 'ratings.csv' }],
  decoys: [{}],
  'masked-concept': [{ source: 's' }],
  prediction: [
    { source: 's', sizes: [], outcomes: { codes: 'Sample:1*', within: '1 day', indexDate: '1970-01-04' } },
  ],
  membership: [{ source: 's' }],
  accuracy: [{}],
  mentions: [{}],
  english: [{}, { triggers: { negated: ['sem'] }, words: { conjunctions: ['e'] } }],
  none: [{}],
  ngrams: [{}],
  logistic: [{ vectors: 'words.txt' }],
  bigru: [{ vectors: 'words.txt' }],
  ensemble: [{ members: [{ use: 'ngrams' }, { use: 'logistic', vectors: 'words.txt' }] }],
};

// The encoder needs an optional package, so an integration test gives it the kit.
test.each(builtIns.plugins.filter(({ name }) => name !== 'encoder'))(
  'the $kind $name passes the conformance kit',
  async (plugin) => {
    const { folder } = project(files);
    for (const options of optionsOf[plugin.name]) {
      await expect(checkPlugin(plugin, options, { folder })).resolves.toBeUndefined();
    }
  },
);
