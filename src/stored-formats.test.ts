import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadEmbedding, loadNormaliser, runExperiment } from 'medvec';
import { describe, expect, test } from 'vitest';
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
    expect(space.neighbours('ICD9CM:250.00', { k: 3 })).toEqual(answers.neighbours[name]);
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
