import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { countCooccurrences, countPatients } from '@medvec/graphs';
import claims from '@medvec/source-claims';
import { createTables, quoteName, quoteText } from '@medvec/tables';
import { runExperiment, shareCounts } from 'medvec';
import { startPlugin } from 'medvec/testing';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { pairsOf } from '../packages/graphs/src/counting.fixtures.js';
import { nhds } from '../bench/data-sets.js';
import { data } from './data.js';
import { closedPort, Cluster, sparkEnvironment } from './spark-cluster.js';

const folder = mkdtempSync(join(tmpdir(), 'medvec-spark-'));
const tables = createTables({ scratch: folder, threads: 1 });
let cluster;

beforeAll(async () => {
  for (const [name, value] of Object.entries(sparkEnvironment)) vi.stubEnv(name, value);
  cluster = new Cluster(folder);
  await cluster.start(2);
});

afterAll(async () => {
  await cluster?.stop();
  await tables.close();
  vi.unstubAllEnvs();
  rmSync(folder, { recursive: true });
});

function spark(...more) {
  const settings = ['spark.sql.shuffle.partitions=4', 'spark.locality.wait=0', `spark.local.dir=${folder}`];
  return {
    use: 'spark',
    master: cluster.master,
    arguments: [
      ...settings.flatMap((setting) => ['--conf', setting]),
      ...['--driver-java-options', `-Duser.home=${folder}`],
      ...more,
    ],
  };
}

/** The same SQL in one JVM, which spares the start of the executors. */
const alone = (threads = 1) => ({ ...spark(), master: `local[${threads}]` });

async function toParquet(file, columns, name, options = '') {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  const from = await (await tables.open(file)).relation();
  await tables.run(`COPY (SELECT ${columns} FROM ${from}) TO ${quoteText(path)} (FORMAT parquet${options})`);
  return path;
}

const synpuf = (kind) => data('events', 'synpuf-500', `DE1_0_2008_to_2010_${kind}_Sample_TestB.csv`);
const share = (out, source) =>
  shareCounts(
    { sources: { source: { use: 'claims', ...source } } },
    { out: join(folder, out), minPatients: 1 },
  );
const filesIn = (out) =>
  readdirSync(join(folder, out)).map((name) => [name, readFileSync(join(folder, out, name), 'utf8')]);

test('SynPUF, with typed dates and awkward names, gives the same folder as on DuckDB', async () => {
  const patient = "who`s it'; DROP TABLE x; -- ${env:HOME} $(id)";
  const day = (column, type) => `strptime(${column}, '%Y%m%d')::${type} AS day`;
  const inpatient = await toParquet(
    synpuf('Inpatient_Claims'),
    `DESYNPUF_ID AS ${quoteName(patient)}, ${day('CLM_FROM_DT', 'TIMESTAMP_NS')}, COLUMNS('^ICD9_DGNS_CD_')`,
    `it's "in"; $(id) \${x} [1] {a,b} 100% é/claims.parquet`,
  );
  const outpatient = await toParquet(
    synpuf('Outpatient_Claims'),
    `DESYNPUF_ID, CLM_ID, SEGMENT, COLUMNS('^HCPCS_CD_[1-3]$')`,
    'outpatient.parquet',
  );
  const visits = await toParquet(
    synpuf('Outpatient_Claims'),
    `CLM_ID::DOUBLE AS claim, SEGMENT::INTEGER AS part, ${day('CLM_FROM_DT', 'DATE')}`,
    'visits.parquet',
  );
  const catalogue = join(folder, 'catalogue.sql');
  writeFileSync(
    catalogue,
    `CREATE DATABASE care; CREATE TABLE care.visits USING parquet LOCATION '${visits}';`,
  );
  const source = (visits) => ({
    minPatients: 2,
    tables: [
      { path: inpatient, patient, date: 'day', codes: [{ system: 'ICD9CM', columns: 'ICD9_DGNS_CD_*' }] },
      {
        path: outpatient,
        join: { ...visits, on: { CLM_ID: 'claim', SEGMENT: 'part' } },
        where: [{ column: 'HCPCS_CD_1', not: '36415' }],
        patient: 'DESYNPUF_ID',
        date: 'day',
        codes: [{ system: 'HCPCS', columns: 'HCPCS_CD_?' }],
      },
    ],
  });

  const { pairs } = await share('duckdb', source({ path: visits }));
  const engine = spark('-i', catalogue, '--conf', 'spark.sql.catalogImplementation=in-memory');
  await share('spark', { ...source({ table: 'care.visits' }), engine });
  expect(pairs).toBeGreaterThan(5000);
  expect(filesIn('spark')).toEqual(filesIn('duckdb'));
});

test('minPairPatients counts patients, not bags', async () => {
  const pairs = { 'a b': [1, 1, 1], 'c d': [1, 2, 2], 'e f': [1, 2, 3] };
  const rows = Object.entries(pairs).flatMap(([codes, patients]) =>
    patients.map((patient, visit) => `${patient},${codes}${visit},${codes.replace(' ', ',')}\n`),
  );
  writeFileSync(join(folder, 'pairs.csv'), `patient,visit,x,y\n${rows.join('')}`);
  const path = await toParquet(join(folder, 'pairs.csv'), '*', 'pairs.parquet');
  const table = { path, patient: 'patient', bag: 'visit', codes: [{ system: 'X', columns: ['x', 'y'] }] };
  const engine = alone();
  const { product, close } = await startPlugin(claims[0], { tables: [table], minPatients: 1, engine });
  onTestFinished(close);
  const kept = async (minPairPatients) => pairsOf(await product.graph({ per: 'bin', minPairPatients }));
  expect(await kept(2)).toEqual({ 'X:c X:d': 3, 'X:e X:f': 3 });
  expect(await kept(3)).toEqual({ 'X:e X:f': 3 });
});

test('an outsized bag is dealt into the same parts as on DuckDB', async () => {
  const path = join(folder, 'outsized.parquet');
  await tables.run(`
    COPY (SELECT 1 AS patient, 'c' || n AS code FROM range(2001) AS codes(n) UNION ALL VALUES (2, 'c7'), (2, 'c8'))
    TO ${quoteText(path)}`);
  const table = { path, patient: 'patient', codes: [{ system: 'X', columns: 'code' }] };
  const graphs = [];
  for (const engine of [undefined, alone()]) {
    const { product, close } = await startPlugin(claims[0], { tables: [table], minPatients: 1, engine });
    onTestFinished(close);
    const counting = { per: 'bin', balanced: true };
    const { columns, counts } = await (product.graph?.(counting) ??
      countCooccurrences(await product.corpus(), counting));
    graphs.push(Buffer.concat([columns, counts].map((values) => Buffer.copyBytesFrom(values))));
  }
  expect(graphs[0].length).toBe(12 * (401 * 400 + 4 * 400 * 399 + 2));
  expect(graphs[1].equals(graphs[0])).toBe(true);
});

test('the default vectors of NHDS score as they do on DuckDB', async () => {
  const { source, evaluators } = nhds(data);
  const [table] = source.tables;
  const path = await toParquet(table.path, `id, COLUMNS('^(dx|pc)\\d\\d$')`, 'discharges.parquet');
  async function score(engine) {
    const sources = { stays: { ...source, tables: [{ ...table, path }], ...(engine && { engine }) } };
    return (await runExperiment({ sources, embeddings: { default: { source: 'stays' } }, evaluators }))
      .scores[0].value;
  }
  // A job this long repays the optimising compiler.
  vi.stubEnv('JAVA_TOOL_OPTIONS', '-XX:+UseSerialGC');
  onTestFinished(() => vi.stubEnv('JAVA_TOOL_OPTIONS', sparkEnvironment.JAVA_TOOL_OPTIONS));
  const [expected, distributed] = [await score(), await score(alone(2))];
  expect(expected).toBeGreaterThan(0.3);
  expect(Math.abs(distributed - expected)).toBeLessThan(0.003);
});

test("the records choose among a GEM's alternatives, by distinct patients", async () => {
  const rows = [
    '1,ICD9CM:4240',
    '1,ICD9CM:4242',
    '2,ICD9CM:4240',
    '2,ICD9CM:4242',
    '3,ICD10CM:I348',
    '4,ICD10CM:I348',
  ];
  writeFileSync(
    join(folder, 'both.csv'),
    ['patient,code', ...rows, '3,ICD10CM:I368', '3,ICD10CM:I36.8'].join('\n'),
  );
  const path = await toParquet(join(folder, 'both.csv'), '*', 'both.parquet');
  const tables = [{ path, patient: 'patient', codes: [{ system: { before: ':' }, columns: 'code' }] }];
  // Made up, so that each code has two residual targets. Left to itself, the rule takes the unspecified one.
  const gems = join(folder, 'gem.txt');
  writeFileSync(gems, '4240 I348 10000\n4240 I349 10000\n4242 I368 10000\n4242 I369 10000\n');
  const recode = [{ gems, from: { system: 'ICD9CM' }, to: { system: 'ICD10CM' } }];
  const engine = alone();
  const { product, close } = await startPlugin(claims[0], { tables, recode, minPatients: 2, engine });
  onTestFinished(close);
  expect(pairsOf(await product.graph({ per: 'bin' }))).toEqual({ 'ICD10CM:I34.8 ICD10CM:I36.9': 2 });
});

test('the same patients are held out, and the same events cut off, as on DuckDB', async () => {
  const columns = `DESYNPUF_ID AS id, CLM_FROM_DT AS day, COLUMNS('^ICD9_DGNS_CD_[1-3]$')`;
  const path = await toParquet(synpuf('Outpatient_Claims'), columns, 'held.parquet');
  const listed = join(folder, 'listed.csv');
  const ids = await tables.query(`SELECT DISTINCT id FROM ${quoteText(path)} ORDER BY 1 LIMIT 100`);
  writeFileSync(listed, ['patient', ...ids.map(({ id }) => id), 'absent'].join('\n'));
  const table = { path, patient: 'id', date: 'day', codes: [{ system: 'ICD9CM', columns: 'ICD9*' }] };
  for (const [name, holdOut] of Object.entries({ share: 0.3, table: { path: listed } })) {
    const source = { tables: [table], minPatients: 2, holdOut, until: '2010-01-01' };
    await share(`${name}-local`, source);
    await share(`${name}-spark`, { ...source, engine: alone() });
    expect(filesIn(`${name}-spark`)).toEqual(filesIn(`${name}-local`));
  }
});

test('a job that fails says why, and leaves no folder', async () => {
  const path = await toParquet(synpuf('Inpatient_Claims'), 'DESYNPUF_ID, ICD9_DGNS_CD_1', 'damaged.parquet');
  writeFileSync(path, readFileSync(path).fill(0xff, 4, 400));
  const table = { path, patient: 'DESYNPUF_ID', codes: [{ system: 'ICD9CM', columns: 'ICD9_DGNS_CD_1' }] };
  await expect(
    share('failed', { tables: [table], engine: spark('--total-executor-cores', '1') }),
  ).rejects.toThrow(/Spark failed\. \[FAILED_READ_FILE.*damaged\.parquet/);
  expect(readdirSync(folder).filter((name) => name.includes('failed'))).toEqual([]);
});

test('a master that cannot be reached is named, and leaves no folder', async () => {
  const master = `spark://127.0.0.1:${await closedPort()}`;
  const table = { table: 'claims', patient: 'id', codes: [{ system: 'ICD9CM', columns: 'dx' }] };
  await expect(share('unreached', { tables: [table], engine: { use: 'spark', master } })).rejects.toThrow(
    `${master} cannot be reached`,
  );
  expect(readdirSync(folder).filter((name) => name.includes('unreached'))).toEqual([]);
});

test('NHDS gives the same counts as on DuckDB, though a worker is killed on the way', async () => {
  const path = await toParquet(
    data('events', 'nhds-2010', 'nhds2010.csv.gz'),
    `id::INTEGER AS id, id::INTEGER % 4 AS part, COLUMNS('^(dx|pc)\\d\\d$')`,
    'nhds',
    ', PARTITION_BY part',
  );
  const codes = [
    { system: 'ICD9CM', columns: 'dx??' },
    { system: 'ICD9Proc', columns: 'pc??' },
  ];
  let onTasks = () => {};
  async function start(path, engine) {
    const started = await startPlugin(
      claims[0],
      { tables: [{ path, patient: 'id', codes }], minPatients: 5, engine },
      { onProgress: ({ task }) => task === 'Spark tasks' && onTasks() },
    );
    onTestFinished(started.close);
    return started.product;
  }
  const [local, distributed] = [await start(join(path, '*', '*.parquet')), await start(path, spark())];
  const corpus = await local.corpus();
  expect(await distributed.summary()).toEqual({
    patients: 151_497,
    bags: 151_497,
    concepts: 6348,
    mentions: 1_315_905,
  });
  expect(await distributed.patientsPerConcept()).toEqual(await countPatients(corpus));

  // By now each worker holds some of the bags.
  const [victim] = cluster.workers;
  const application = cluster.workers.map(({ log }) =>
    log.match(/(?<=Asked to launch executor )[^/]+/g).at(-1),
  );
  expect(application[0]).toBe(application[1]);
  let killed;
  onTasks = () => (killed ??= victim.kill());
  for (const counting of [{ per: 'bin' }, { per: 'bin', balanced: true, minPairPatients: 2 }]) {
    const [ours, theirs] = [await distributed.graph(counting), await countCooccurrences(corpus, counting)];
    expect(killed).toBeDefined();
    expect(ours.vocabulary).toEqual(theirs.vocabulary);
    for (const part of ['rowStarts', 'columns', 'counts']) {
      expect(ours[part].length).toBe(theirs[part].length);
      expect(ours[part].findIndex((value, index) => value !== theirs[part][index])).toBe(-1);
    }
  }
});
