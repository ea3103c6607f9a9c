import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import graphPlugins from '@medvec/source-graph';
import { loadEmbedding, loadNormaliser, runExperiment, shareCounts, writePatientFeatures } from 'medvec';
import { startPlugin } from 'medvec/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { contentsOf, medvec, project } from './experiments.fixtures.js';

const fixtures = join(import.meta.dirname, '../fixtures');
const releases = readdirSync(fixtures).filter((name) => name !== 'README.md');

describe.each(releases)('what %s stored', (release) => {
  const stored = (...parts) => join(fixtures, release, ...parts);
  const json = (...parts) => JSON.parse(readFileSync(stored(...parts), 'utf8'));
  const answers = json('answers.json');

  function copy() {
    const copied = project();
    cpSync(stored(), copied.folder, { recursive: true });
    return copied;
  }

  test.each(Object.keys(answers.neighbours))('the embedding %s has the same neighbours', async (name) => {
    const space = await loadEmbedding(stored('run/embeddings', `${name}.txt`));
    expect(space.keys).toHaveLength(json('run/results.json').embeddings[name].concepts);
    expect(space.neighbours('ICD9CM:250.00', { k: 3 })).toMatchObject(answers.neighbours[name]);
  });

  test.each(Object.keys(answers.candidates))('the normaliser %s gives the same answers', async (name) => {
    const model = await loadNormaliser(stored('run/normalisers', name));
    expect(await model.rank(answers.phrases, 2)).toEqual(answers.candidates[name]);
  });

  test('the counts train, with all their patients', async () => {
    const { sources, embeddings } = await runExperiment({
      sources: { site: { use: 'graph', path: stored('counts') } },
      embeddings: { svd: { source: 'site', trainer: { use: 'svd', dimensions: 4 } } },
    });
    const { patients, bins } = json('counts/counts.json');
    expect(sources.site).toMatchObject({ patients, bags: bins });
    expect(embeddings.svd.labels.get('ICD9CM:250.00')).toMatch(/diabetes/);
  });

  test('the report is drawn again, with every score', async () => {
    const { at, read } = copy();
    expect(await medvec(['report', at('run')])).toMatchObject({ status: 0 });
    for (const { value } of json('run/results.json').scores)
      expect(read('run/report.html')).toContain(value.toFixed(3));
  });

  test('the run folder takes a new run, and keeps the vectors and models that leave it', async () => {
    const { at } = copy();
    await runExperiment({ embeddings: { given: { file: at('inputs/words.txt') } } }, { out: at('run') });
    for (const section of ['embeddings', 'normalisers'])
      expect(contentsOf(at('run/earlier', section))).toEqual(contentsOf(stored('run', section)));
  });
});

describe('the keys that 0.1.0 gave to the wrong level of HCPCS', () => {
  const stored = (...parts) => join(fixtures, '0.1.0', ...parts);
  const vectors = stored('run/embeddings/default.txt');
  const written = (key) =>
    Float32Array.from(
      readFileSync(vectors, 'utf8')
        .match(new RegExp(`^${key} (.*)`, 'm'))[1]
        .split(' '),
    );

  /** Twenty-two patients with two procedures in one month, declared under the other level's name. */
  function site() {
    const rows = Array.from(
      { length: 22 },
      (_, id) => `${id},2011-03-17,CPT4,J1100\n${id},2011-03-17,HCPCS,36415\n`,
    );
    const codes = [{ system: { column: 'system' }, columns: 'code' }];
    return project({
      'claims.csv': `patient,date,system,code\n${rows.join('')}`,
      'groups.csv': 'code,group\n99213,a\nJ1100,a\n36415,a\n',
      'new.yaml': {
        sources: {
          s: { use: 'claims', tables: [{ path: 'claims.csv', patient: 'patient', date: 'date', codes }] },
        },
      },
    });
  }

  test('find their vectors by either spelling, and a twin keeps its own', async () => {
    const space = await loadEmbedding(vectors);
    for (const [old, ...spellings] of [
      ['CPT4:J1100', 'HCPCS:J1100', 'j1100'],
      ['HCPCS:36415', 'CPT4:36415', '36415'],
      ['CPT4:99213', '99213'],
      ['HCPCS:99213'],
    ]) {
      for (const typed of [old, ...spellings]) expect(space.vector(typed)).toEqual(written(old));
    }
  });

  test('meet new keys in an evaluator, and the twin is told of', async () => {
    const results = await runExperiment({
      embeddings: { old: { file: vectors } },
      evaluators: { groups: { use: 'group-relatedness', groups: site().at('groups.csv'), system: 'CPT4' } },
    });
    expect(results.scores[0].n).toBe(3);
    expect(JSON.stringify(results.warnings)).toContain('under two keys');
  });

  test('meet new keys in patient features', async () => {
    const { at, read } = site();
    await writePatientFeatures(at('new.yaml'), {
      vectors: await loadEmbedding(vectors),
      out: at('out.csv'),
      threads: 1,
    });
    const last = Number(read('out.csv').trimEnd().split(',').at(-1));
    expect(last).toBeCloseTo((written('CPT4:J1100').at(-1) + written('HCPCS:36415').at(-1)) / 2, 5);
  });

  test('are added to new counts', async () => {
    const { at } = site();
    await shareCounts(at('new.yaml'), { out: at('counts'), threads: 1 });
    const path = [stored('counts'), at('counts')];
    const { product, log, close } = await startPlugin(graphPlugins[0], { path }, { threads: 1 });
    onTestFinished(close);
    const { vocabulary, rowStarts, columns, counts } = await product.graph({ per: 'bin' });
    const between = (...keys) => {
      const [a, b] = keys.map((key) => vocabulary.keys.indexOf(key));
      return counts[columns.indexOf(b, rowStarts[a])];
    };
    expect(vocabulary.keys.filter((key) => /^(CPT4|HCPCS)/.test(key)).sort()).toEqual([
      'CPT4:36415',
      'CPT4:99213',
      'HCPCS:J1100',
    ]);
    expect(between('HCPCS:J1100', 'CPT4:36415')).toBe(92 + 11);
    expect(between('CPT4:99213', 'CPT4:36415')).toBe(62 + 43);
    expect(JSON.stringify(log)).toContain('the pair of the two keys is left out');
  });
});
