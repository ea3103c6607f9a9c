import { readFolds, withReader, type NormaliserEntry } from '@medvec/coding';
import { Random, type Example, type NormaliserData, type NormaliserModel } from '@medvec/core';
import normalisers from '@medvec/normaliser';
import { englishReader } from '@medvec/reader-english';
import { createTables } from '@medvec/tables';
import { wordingsOf } from '@medvec/text';
import { startPlugin } from 'medvec/testing';
import { timed, type Bench } from '../harness/index.js';
import { labelledSets } from './phrases/sets.js';

const [ngrams] = normalisers;
const silent = { info() {}, warn() {}, detail() {} };

/** What reading denial, direction and lists costs, on rows that are neither trained on nor test rows of their fold. */
export default async function (bench: Bench) {
  const tables = createTables({ scratch: bench.folder, threads: 1 });
  const rows = [];
  for (const [name, set] of Object.entries(labelledSets(bench))) {
    if (!bench.wants(name)) continue;
    const totals = new Map<string, { right: number; phrases: number; seconds: number }>();
    for (const fold of await readFolds(set as NormaliserEntry, tables, silent)) {
      const { data, heldOut } = holdOut(fold.data);
      const started = await startPlugin<'normaliser'>(ngrams, {});
      const model = await started.product.fit(data).finally(() => started.close());
      const readers: Record<string, NormaliserModel> = {
        'The model alone': model,
        Read: withReader(model, englishReader(), { wordings: wordingsOf(data) }),
        'Read by names alone, as a model of 0.1.0 is': withReader(model, englishReader()),
      };
      for (const [way, reader] of Object.entries(readers)) {
        const rank = () =>
          reader.rank(
            heldOut.map(({ phrase }) => phrase),
            1,
          );
        await rank();
        const { value: answers, cpuSeconds } = await timed(rank);
        const total = totals.get(way) ?? { right: 0, phrases: 0, seconds: 0 };
        total.right += heldOut.filter(({ concept }, row) => answers[row].at(0)?.concept === concept).length;
        total.phrases += heldOut.length;
        total.seconds += cpuSeconds;
        totals.set(way, total);
      }
    }
    for (const [way, { right, phrases, seconds }] of totals) {
      rows.push({
        Set: name,
        Way: way,
        Right: right,
        Phrases: phrases,
        'Phrases a CPU second': phrases / seconds,
      });
    }
  }
  await tables.close();
  bench.table('Reading phrases', rows);
}

/** A set with no validation rows gives up a fifth of its distinct phrases. */
function holdOut(data: NormaliserData): { data: NormaliserData; heldOut: readonly Example[] } {
  if (data.validation.length > 0) return { data: { ...data, validation: [] }, heldOut: data.validation };
  const isHeldOut = ({ phrase }: Example) => new Random(phrase.toLowerCase()).below(5) === 0;
  return {
    data: { ...data, examples: data.examples.filter((row) => !isHeldOut(row)) },
    heldOut: data.examples.filter(isHeldOut),
  };
}
