import { expect, test } from 'vitest';
import { project } from './experiments.fixtures.js';
import { checkExperiment, runExperiment } from './index.js';
import { formatChecked } from './terminal/data-report.js';

const book = 'code,name\n0389,a\n2501,b\n25010,c\n25000,d\n25002,e\n4280,f\n4011,g\nV5860,h\n';

function experiment(codes, { own, labels } = {}) {
  const rows = codes.split(' ').map((code) => `a,${code},1191\n`);
  const files = project({ 'c.csv': `id,dx,rx\n${rows.join('')}`, 'book.csv': book });
  const columns = [
    { system: 'ICD9CM', columns: 'dx' },
    { system: 'RxNorm', columns: 'rx' },
  ];
  const names = [{ path: files.at('book.csv'), system: 'ICD9CM', code: 'code', label: 'name' }];
  const tables = [{ path: files.at('c.csv'), patient: 'id', codes: columns }];
  const config = {
    labels: labels ? names : [],
    sources: { s: { use: 'claims', minPatients: 1, tables, ...(own && { labels: names }) } },
    embeddings: { e: { source: 's' } },
  };
  const run = async (more) =>
    (await runExperiment({ ...config, ...more }, { out: files.at('run'), threads: 1 })).embeddings.e;
  return { config, names, run };
}

const codesOf = ({ keys }) =>
  keys
    .flatMap((key) => /^ICD9CM:(.*)/.exec(key)?.[1] ?? [])
    .sort()
    .join(' ');
const numbers = '38.9 250 250.1 250.02 401.1 428 V58.6';
const restored = '038.9 250.00 250.02 250.10 401.1 428.0 V58.6';

test("the source's code book restores the zeros that a spreadsheet dropped", async () => {
  expect(codesOf(await experiment(numbers, { own: true }).run())).toBe(restored);
});

test("so does the experiment's, also when it is added to an earlier run", async () => {
  const { names, run } = experiment(numbers);
  expect(codesOf(await run())).toBe('038.9 250 250.02 250.1 401.1 428 V58.6');
  expect(codesOf(await run({ labels: names }))).toBe(restored);
  expect((await run({ labels: names })).reused).toBe(true);
});

test.each(['250.00 250.02 250.1', '250.0 250.1 401.1', '038.9 250.02 250.1'])(
  '%s have not passed through numbers, and stay',
  async (codes) => expect(codesOf(await experiment(codes, { labels: true }).run())).toBe(codes),
);

test('check gives the share of codes that the book lacks, and the file for a system with no names', async () => {
  const checked = await checkExperiment(experiment('0389 25000 25002 7999', { labels: true }).config, {
    threads: 1,
  });
  expect(formatChecked(checked)).toMatch(
    /ICD9CM +4 +1 +25\.0% +799\.9\n\n +RxNorm has no names.*CONCEPT\.csv/,
  );
});
