import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fitModel, readFolds, type Fold, type NormaliserEntry } from '@medvec/coding';
import { Random, type PhraseReading, type TextReader } from '@medvec/core';
import normalisers from '@medvec/normaliser';
import { englishReader } from '@medvec/reader-english';
import { createTables } from '@medvec/tables';
import { startPlugin } from 'medvec/testing';
import type { Bench } from '../harness/index.js';
import { labelledSets } from './phrases/sets.js';

const log = { info() {}, warn() {}, detail() {} };
const fifths = 5;

/** What is coded automatically where it should not be, on the first fold of each set. */
export default async function (bench: Bench) {
  const tables = createTables({ scratch: bench.folder, threads: 1 });
  const { AskAPatient, PsyTAR } = labelledSets(bench);
  const rows = [];
  for (const [name, set] of Object.entries({ AskAPatient, PsyTAR })) {
    const entry = { ...set, folds: (set.folds as number[]).slice(0, 1) } as NormaliserEntry;
    const [{ data, test }] = await readFolds(entry, tables, log);
    if (set === AskAPatient && bench.wants('Hard phrases'))
      bench.table('Hard phrases', await hardPhrases(await fit(data)));
    if (!bench.wants(name)) continue;
    const concepts = new Random('absent').shuffle(
      [...new Set(data.terminology.map(({ concept }) => concept))].sort(),
    );
    const automatic: number[] = [];
    for (let fifth = 0; fifth < fifths; fifth++) {
      const absent = new Set(concepts.filter((_, at) => at % fifths === fifth));
      const kept = <Row extends { concept: string }>(all: readonly Row[]) =>
        all.filter(({ concept }) => !absent.has(concept));
      const model = await fit({
        examples: kept(data.examples),
        validation: kept(data.validation),
        terminology: kept(data.terminology),
      });
      const phrases = test.filter(({ concept }) => absent.has(concept)).map(({ phrase }) => phrase);
      automatic.push((await model.read(phrases, 1)).filter(({ status }) => status === 'auto').length);
    }
    const share = automatic.reduce((sum, count) => sum + count) / test.length;
    rows.push({
      Set: name,
      'Test rows': test.length,
      'Automatic, by fifth': automatic.join(', '),
      Share: share.toFixed(4),
    });
  }
  await tables.close();
  if (rows.length > 0)
    bench.table('With each fifth of the concepts taken out in turn, their test rows', rows);
}

async function fit(data: Fold['data']): Promise<TextReader> {
  const started = await startPlugin<'normaliser'>(normalisers[0], {});
  const services = {
    log,
    progress() {},
    signal: new AbortController().signal,
    random: (...purpose: (string | number)[]) => new Random(purpose.join()),
  };
  return fitModel(
    started.product,
    englishReader(),
    { data },
    { precision: 0.98, threshold: 0 },
    services,
  ).finally(() => started.close());
}

/** Model-labelled phrases that nothing is tuned on. Only totals are shown, so that they stay unseen. */
async function hardPhrases(model: TextReader) {
  const text = await readFile(join(import.meta.dirname, '../hard-phrases.tsv'), 'utf8');
  const cases = text
    .trim()
    .split('\n')
    .map((line) => line.split('\t'))
    .filter(([fitted]) => fitted === 'askapatient-fold0');
  const readings = await model.read(
    cases.map(([, , phrase]) => phrase),
    1,
  );
  const marks = readings.map((reading, at) => mark(reading, cases[at][3]));
  const count = (field: keyof (typeof marks)[number]) => marks.filter((own) => own[field]).length;
  return [
    {
      Phrases: cases.length,
      'First suggestion right': count('isFirstRight'),
      Automatic: count('isAuto'),
      'Automatic and wrong': count('isWrong'),
    },
  ];
}

/** @param expected Names, with `&` between findings and `|` between alternatives. `NONE` is no complaint that the model knows. */
function mark({ status, candidates, findings }: PhraseReading, expected: string) {
  const wanted = expected.split('&').map((finding) => finding.split('|'));
  const given = (findings ?? candidates).map(({ name }) => name);
  const isWhole =
    given.every((name) => wanted.flat().includes(name)) &&
    wanted.every((names) => names.some((name) => given.includes(name)));
  const isAuto = status === 'auto';
  return {
    isFirstRight: wanted.flat().includes(candidates.at(0)?.name ?? 'NONE'),
    isAuto,
    isWrong: isAuto && !isWhole,
  };
}
