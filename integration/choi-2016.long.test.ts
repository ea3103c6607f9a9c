import { readFileSync, symlinkSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { Random } from '@medvec/core';
import { runExperiment } from 'medvec';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { name, ndc, relation } from '../packages/ontologies/src/umls.fixtures.js';
import { project } from '../src/experiments.fixtures.js';
import { data } from './data.js';

/** Runs an example with its trainers cut short, and gives each evaluator's subjects. */
async function runBriefly(file, inputs = {}) {
  const config = parse(readFileSync(new URL(`../examples/choi-2016/${file}`, import.meta.url), 'utf8'));
  for (const { trainer } of Object.values(config.embeddings).filter((entry) => entry.trainer)) {
    trainer.dimensions = 8;
    if (trainer.use === 'skipgram')
      Object.assign(trainer, trainer.samples ? { samples: 20_000 } : { epochs: 1 });
  }
  const { at } = project({ 'choi/run.yaml': config, ...inputs });
  symlinkSync(data(), at('data'));
  const { evaluators } = await runExperiment(at('choi', 'run.yaml'));
  return Object.fromEntries(
    Object.entries(evaluators).map(([evaluator, { subjects }]) => [evaluator, subjects.length]),
  );
}

/** Simulated files in the layouts of the restricted ones. They tie drugs from the paper’s lists to diseases. */
function restrictedInputs() {
  const read = (file) => readFileSync(data('ontologies', 'choi-2016', file), 'utf8');
  const ndcOf = new Map(
    read('ingredient_all_ndcs.txt')
      .split('\n')
      .map((line) => line.split(' ')),
  );
  const topics = ['may_treat_cui.txt', 'may_prevent_cui.txt']
    .flatMap((file) =>
      read(file)
        .split('\n')
        .map((line) => line.split(/[:,]/))
        .filter(([drug, disease]) => disease && ndcOf.get(drug))
        .slice(0, 10),
    )
    .map(([drug, disease], topic) => ({
      drug,
      disease,
      ndc: ndcOf.get(drug),
      icd9: `250.${topic >> 1}${topic & 1}`,
      product: `C90000${10 + topic}`,
    }));
  const types = [
    'Pharmacologic Substance',
    'Disease or Syndrome',
    'Neoplastic Process',
    'Clinical Drug',
    'Finding',
    'Injury or Poisoning',
  ];
  const cuis = [...new Set(topics.flatMap(({ drug, disease }) => [drug, disease]))];
  const random = new Random('stand-ins');
  const each = (line) => topics.map(line).join('');
  const vectors = (keys) =>
    gzipSync(
      `${keys.length + 1} 2\n${['</s>', ...new Set(keys)].map((key) => `${key} ${random.float()} ${random.float()} \n`).join('')}`,
    );
  const patients = Array.from({ length: 12 }, (_, patient) => patient);
  const files = {
    'umls/MRCONSO.RRF': each(
      ({ drug, disease, icd9 }) => name(drug, 'RXNORM', 'IN', '1') + name(disease, 'ICD9CM', 'PT', icd9),
    ),
    'umls/MRREL.RRF': each(({ drug, product }) => relation(product, 'has_ingredient', drug)),
    'umls/MRSAT.RRF': each((topic) => ndc(topic.product, topic.ndc)),
    'umls/MRSTY.RRF': cuis.map((cui, id) => `${cui}|T1|A1|${types[id % 6]}|AT1|256|\n`).join(''),
    'abstracts.txt': each(({ drug, disease }) => `${drug} ${disease}\n`.repeat(12)),
    'claims.csv': `patient,date,system,code\n${each((topic, id) => patients.map((patient) => `${id}-${patient},2010-01-01,NDC,${topic.ndc}\n${id}-${patient},2010-01-01,ICD9CM,${topic.icd9}\n`).join(''))}`,
    'graph-of-medicine/2b_concept_ID_to_CUI.txt': cuis.map((cui, id) => `${id}\t${cui}\r\n`).join(''),
    'graph-of-medicine/cofreqs_concepts_perBin_7d.txt.gz': gzipSync(
      cuis.map((_, id) => `${id}\t${(id + 1) % cuis.length}\t100\n`).join(''),
    ),
    'DeVine_etal_200.txt.gz': vectors(cuis),
    'stanford_cuis_svd_300.txt.gz': vectors([...cuis.keys()]),
    'claims_codes_hs_300.txt.gz': vectors([
      ...new Set(topics.flatMap((topic) => [`N_${topic.ndc}`, `IDX_${topic.icd9}`])),
    ]),
  };
  return Object.fromEntries(Object.entries(files).map(([file, content]) => [`choi/inputs/${file}`, content]));
}

test("the paper's experiment fills every row of its tables", async () => {
  expect(await runBriefly('experiment.yaml', restrictedInputs())).toEqual({
    'table-2': 2,
    'table-4-may-treat': 6,
    'table-4-may-prevent': 6,
    'table-5-fine': 6,
    'table-5-coarse': 6,
  });
});

test('the three published embeddings are compared on CUIs', async () => {
  expect(await runBriefly('published.yaml', restrictedInputs())).toEqual({
    'may-treat': 3,
    'may-prevent': 3,
  });
});

test('on NAMCS, each evaluator scores the six configurations', async () => {
  expect(Object.values(await runBriefly('namcs.yaml'))).toEqual([6, 6, 6, 6, 6]);
});
