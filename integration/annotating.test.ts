import { symlinkSync } from 'node:fs';
import { annotate, runExperiment } from 'medvec';
import { expect, test } from 'vitest';
import { readLines, scoreLines } from '../bench/benchmarks/annotation/examinations.js';
import { scoreContext } from '../bench/benchmarks/annotation/negex.js';
import { project } from '../src/experiments.fixtures.js';
import { data } from './data.js';
import { readPage } from './manual.js';

// The runs are seeded, so each floor lies just under the figure in docs/benchmarks.md.
const f1Of = ({ scores }) => scores.find(({ metric }) => metric === 'f1').value;

test('the NCBI example goes from abstracts to concept vectors and a report', async () => {
  const { at, read } = project({ 'example/experiment.yaml': readPage('examples/ncbi/experiment.yaml') });
  symlinkSync(data(), at('data'));
  const run = await runExperiment(at('example/experiment.yaml'), { out: at('run') });
  expect(f1Of(run)).toBeGreaterThanOrEqual(0.81);
  const breastCancer = run.embeddings.default.neighbours('OMIM:114480', { k: 5 });
  expect(breastCancer.map(({ label }) => label)).toContain('Ovarian Neoplasms');
  expect(read('run/report.html')).toContain(f1Of(run).toFixed(3));
});

test('MEDIC alone finds the diseases of the NCBI abstracts, and of a 10 MB note', async () => {
  const file = (name) => ({ path: data('texts', 'ncbi-disease', name) });
  const run = await runExperiment({
    normalisers: { medic: { terminology: file('medic-2012.tsv.gz'), test: file('NCBItestset_corpus.txt') } },
    evaluators: { mentions: { use: 'mentions' } },
  });
  expect(f1Of(run)).toBeGreaterThanOrEqual(0.735);

  const note = 'The patient was seen again today, with no cough. '.repeat(210_000);
  const [{ mentions }] = await annotate(run.normalisers.medic, [note]);
  const right = mentions.filter(({ start, end, negated }) => negated && note.slice(start, end) === 'cough');
  expect([mentions.length, right.length]).toEqual([210_000, 210_000]);
});

test('negation is told in the NegEx sentences', async () => {
  const scores = await scoreContext(data('texts', 'negex', 'annotations-even-lines.tsv'), project().folder);
  expect(
    scores.find(({ half, flag }) => half === 'held out' && flag === 'negated').f1,
  ).toBeGreaterThanOrEqual(0.967);
});

test('HPO alone finds what physicians marked in held-out lines of examinations', async () => {
  const terminology = { path: data('ontologies', 'obo', 'hp-2025-01-16.obo.gz'), branch: 'HP:0000118' };
  const { normalisers } = await runExperiment({ normalisers: { hpo: { terminology } } });
  const lines = await readLines(data('texts', 'examinations', 'train.tsv'), terminology, project().folder);
  const heldOut = lines.filter(({ isHeldOut }) => isHeldOut);
  expect((await scoreLines(normalisers.hpo, heldOut)).F1).toBeGreaterThanOrEqual(0.76);
});

test('published OBO and Athena files serve as terminologies', async () => {
  const { normalisers } = await runExperiment({
    normalisers: {
      qualities: {
        terminology: { path: data('ontologies', 'obo', 'pato_import.obo'), branch: 'PATO:0000001' },
      },
      conditions: {
        terminology: { path: data('ontologies', 'omop-vocabulary', 'CONCEPT.csv'), domain: 'Condition' },
      },
    },
  });
  const found = async (name, text) =>
    (await annotate(normalisers[name], [text]))[0].mentions.map(({ concept }) => concept);
  expect(await found('qualities', 'A hypoplastic organelle.')).toEqual(['PATO:0000645']);
  expect(await found('conditions', 'Aspirin for viral sinusitis.')).toEqual(['SNOMED:444814009']);
});
