// Whether the vectors help a model: death in NHDS, and a new condition in MEPS's second year. scikit-learn checks the
// cohorts and baselines, and races us through the same fits.

import { join } from 'node:path';
import { createTables, writeDelimited } from '@medvec/tables';
import { exportEmbedding, runExperiment, type ExperimentConfig, type Score } from 'medvec';
import { ours, peer, type Bench } from '../harness/index.js';
import { heldOutDischarges } from '../held-out-discharges.js';
import { nhdsFile } from './uses/nhds.js';

const conditions = { hypertension: '401', diabetes: '250', depression: '311' };
/** The panels whose two years are both in ICD-9, and the first day of their second. */
const secondYears: Record<string, string> = { 15: '2011-01-01', 16: '2012-01-01' };

export default async function (bench: Bench) {
  if (bench.wants('Death') || bench.wants('The same fits')) await death(bench);
  if (bench.wants('New conditions')) await newConditions(bench);
}

async function death(bench: Bench) {
  const { folder, threads } = bench;
  const path = nhdsFile(bench);
  const { source, outcomes, covariates } = await heldOutDischarges(path, folder);
  const ccs = ['$dxref 2015.csv', 'ccs_multi_pr_tool_2014.csv'].map((file) =>
    bench.data('ontologies', 'ccs-icd9', file),
  );
  const sources = { stays: source };
  const evaluators = {
    death: { use: 'prediction' as const, source: 'stays', outcomes, covariates, groups: ccs },
  };
  const trained = { sources, embeddings: { default: { source: 'stays' } } };
  const { scores, embeddings } = await runExperiment(
    bench.wants('Death') ? { ...trained, evaluators } : trained,
    { threads },
  );
  const files = { path, people: covariates.path, ccs };
  if (bench.wants('Death'))
    await tabulate(bench, 'Death', scores, peer('scikit-learn', 'prediction.death', files));

  const vectors = join(folder, 'vectors.txt');
  await exportEmbedding(embeddings.default, vectors);
  const config = { sources, embeddings: { default: { file: vectors } }, evaluators };
  await bench.compare(
    'The same fits, from the files to the scores',
    [
      ours('medvec', import.meta.url, fitAll, { config, threads }),
      peer('scikit-learn', 'prediction.same_fits', { ...files, vectors }),
    ],
    { rounds: 1 },
  );
}

export async function fitAll({ config, threads }: { config: ExperimentConfig; threads: number }) {
  const { scores } = await runExperiment(config, { threads });
  const [auc, both] = ['auc', 'auc-both'].map((name) => scores.find(({ metric }) => metric === name)!);
  return { ...auc.baselines, vectors: auc.value, both: both.value };
}

async function newConditions(bench: Bench) {
  const { folder, threads } = bench;
  const paths = [2010, 2011, 2012].map((year) => bench.data('events', 'meps', `visits-${year}.csv.gz`));
  const indexDates = join(folder, 'index-dates.csv');
  await writeDelimited(indexDates, ['patient', 'index_date'], await seenInFirstYear(paths, folder));
  const codes = [{ system: 'ICD9CM', columns: 'code' }];
  const tables = [{ path: paths, patient: 'person', date: 'date', codes }];
  const predicting = (code: string) => ({
    use: 'prediction' as const,
    source: 'visits',
    outcomes: { path: indexDates, codes: `ICD9CM:${code}`, within: '1 year', incident: true },
  });
  const seed = 1;
  const { scores } = await runExperiment(
    {
      seed,
      sources: { visits: { use: 'claims', holdOut: 0.2, tables } },
      embeddings: { default: { source: 'visits' } },
      evaluators: Object.fromEntries(
        Object.entries(conditions).map(([name, code]) => [name, predicting(code)]),
      ),
    },
    { threads },
  );
  for (const [name, code] of Object.entries(conditions)) {
    const check = peer('scikit-learn', 'prediction.new_condition', {
      paths,
      index_dates: indexDates,
      code,
      seed,
    });
    await tabulate(
      bench,
      `New conditions: ${name}`,
      scores.filter(({ evaluator }) => evaluator === name),
      check,
    );
  }
}

async function seenInFirstYear(paths: string[], scratch: string): Promise<string[][]> {
  const tables = createTables({ scratch, threads: 1 });
  const indexDates = new Map<string, string>();
  for (const path of paths) {
    for await (const { cells } of (await tables.open(path)).rows(['person', 'panel', 'date'])) {
      const [person, panel, date] = cells;
      if (date < (secondYears[panel] ?? '')) indexDates.set(person, secondYears[panel]);
    }
  }
  await tables.close();
  return [...indexDates];
}

/** A row for each number of labels, then the baselines beside the peer's. */
async function tabulate(bench: Bench, title: string, scores: Score[], check: ReturnType<typeof peer>) {
  const score = Object.fromEntries(scores.map((one) => [one.metric, one]));
  const fixed = (value: number) => value.toFixed(4);
  const withInterval = ({ value, interval }: Score) =>
    `${fixed(value)} (${interval!.map(fixed).join(' to ')})`;
  const suffixes = scores.flatMap(({ metric }) => /^auc(@\d+)?$/.exec(metric)?.[0].slice(3) ?? []);
  bench.table(
    title,
    suffixes.map((suffix) => {
      const { covered, baselines, value } = score[`auc${suffix}`];
      return {
        Labels: covered!.labels,
        ...Object.fromEntries(Object.entries(baselines).map(([name, own]) => [name, fixed(own)])),
        Vectors: fixed(value),
        Gain: withInterval(score[`gain${suffix}`]),
        'Gain of both': withInterval(score[`gain-both${suffix}`]),
      };
    }),
  );

  const { covered, calibration, baselines } = score.auc;
  const own = {
    cases: covered!.cases,
    controls: covered!.controls,
    ...Object.fromEntries(
      Object.keys(baselines).flatMap((name) =>
        ['auc', 'auprc'].map((metric) => [`${name} ${metric}`, score[metric].baselines[name]] as const),
      ),
    ),
    'vectors auprc': score.auprc.value,
    'calibration slope': calibration!.slope,
    'calibration intercept': calibration!.intercept,
  };
  const [{ medians }] = await bench.race([check], { rounds: 1 });
  const shown = (value?: number) =>
    value === undefined ? '' : Number.isInteger(value) ? value : fixed(value);
  bench.table(
    `${title}, with all labels`,
    Object.entries(own).map(([name, value]) => ({
      '': name,
      medvec: shown(value),
      'scikit-learn': shown(medians[name]),
    })),
  );
}
