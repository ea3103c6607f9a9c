import { join } from 'node:path';
import { createTables, writeDelimited } from '@medvec/tables';
import type { Bench } from '../../harness/index.js';

/** The tables of a normaliser entry. */
export type PhraseSet = Record<string, unknown>;

const tenFolds = [...Array(10).keys()];

export function askAPatient(bench: Bench, folds = tenFolds): PhraseSet {
  return officialFolds(bench.data('phrases', 'askapatient', 'AskAPatient'), folds);
}

/** The sets with labelled examples, each with all its folds. */
export function labelledSets(bench: Bench): Record<string, PhraseSet> {
  const psytar = (file: string, text: string) => ({
    path: bench.data('phrases', 'psytar', 'fold_{fold}', file),
    columns: ['concept', text],
  });
  const ncbi = (file: string) => ({ path: bench.data('texts', 'ncbi-disease', file) });
  return {
    AskAPatient: askAPatient(bench),
    PsyTAR: {
      folds: [1, 2, 3, 4, 5],
      train: psytar('train.txt', 'phrase'),
      test: psytar('test.txt', 'phrase'),
      terminology: psytar('standard.txt', 'name'),
    },
    'TwADR-L': officialFolds(bench.data('phrases', 'twadr-l', 'TwADR-L'), tenFolds),
    NCBI: {
      terminology: ncbi('medic-2012.tsv.gz'),
      train: ncbi('NCBItrainset_corpus.txt'),
      validation: ncbi('NCBIdevelopset_corpus.txt'),
      test: ncbi('NCBItestset_corpus.txt'),
    },
  };
}

function officialFolds(stem: string, folds: number[]): PhraseSet {
  const table = (part: string) => ({
    path: `${stem}.fold-{fold}.${part}.txt`,
    columns: ['concept', 'name', 'phrase'],
  });
  return { folds, train: table('train'), validation: table('validation'), test: table('test') };
}

/** HPO's labels as a terminology with no examples, asked the lay synonyms that equal no label. */
export async function hpoLayPhrases(bench: Bench): Promise<PhraseSet> {
  const tables = createTables({ scratch: bench.folder, threads: 1 });
  const read = async (file: string, columns: string[]) => {
    const rows: string[][] = [];
    const table = await tables.open(bench.data('phrases', 'hpo-layperson', file));
    for await (const { cells } of table.rows(columns)) {
      const number = /HP[:_](\d+)/.exec(cells[0])?.[1];
      if (number) rows.push([`HP:${number}`, cells[1]]);
    }
    return rows;
  };
  try {
    const labels = await read('hp-example-not-translated.babelon.tsv', ['subject_id', 'source_value']);
    const concepts = new Set(labels.map(([concept]) => concept));
    const names = new Set(labels.map(([, name]) => name.toLowerCase()));
    const lay = (await read('layperson-synonyms.tsv', ['?term', '?layperson'])).filter(
      ([concept, phrase]) => concepts.has(concept) && !names.has(phrase.toLowerCase()),
    );
    const [terminology, test] = ['hpo-labels.csv', 'hpo-lay.csv'].map((file) => ({
      path: join(bench.folder, file),
    }));
    await writeDelimited(terminology.path, ['concept', 'name'], labels);
    await writeDelimited(test.path, ['concept', 'phrase'], lay);
    return { terminology, test };
  } finally {
    await tables.close();
  }
}
