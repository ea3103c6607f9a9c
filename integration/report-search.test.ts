import { Random } from '@medvec/core';
import { runExperiment } from 'medvec';
import { expect } from 'vitest';
import { medvec, project } from '../src/experiments.fixtures.js';
import { data } from './data.js';
import { test } from './report.fixtures.js';

test("NHDS's report finds a code as typed and a disease by name, in the command line's order", async ({
  open,
}) => {
  const { at } = project();
  const codes = [
    { system: 'ICD9CM', columns: 'dx??' },
    { system: 'ICD9Proc', columns: 'pc??' },
  ];
  const tables = [{ path: data('events/nhds-2010/nhds2010.csv.gz'), patient: 'id', codes }];
  await runExperiment(
    {
      labels: [{ path: data('ontologies/choi-2016/CMS32_DESC_LONG_DX.txt'), system: 'ICD9CM' }],
      sources: { discharges: { use: 'claims', minPatients: 5, tables } },
      embeddings: { svd: { source: 'discharges', trainer: { use: 'svd', dimensions: 10 } } },
    },
    { out: at('run') },
  );
  const { page, search } = await open(at('run'));
  expect(await search('423.3')).toEqual(['ICD9CM:423.3']);
  expect(await search('423')).toEqual(expect.arrayContaining(['ICD9CM:423.3', 'ICD9Proc:42.33']));
  const loose = await page.getByRole('option', { name: /loose match/ }).allTextContents();
  expect(['423.3', '42.33'].map((code) => loose.some((text) => text.includes(code)))).toEqual([false, true]);
  expect((await search('42.33'))[0]).toBe('ICD9Proc:42.33');
  expect((await search('hepatitis c'))[0]).toMatch(/^ICD9CM:070\.(54|70)$/);

  for (const text of ['4233', 'hepatitis c', 'acute kidney']) {
    const { stderr } = await medvec(['neighbours', at('run/embeddings/svd.txt'), text]);
    const listed = stderr.match(/ICD9\w+:\S+/g);
    expect(listed.length).toBeGreaterThan(1);
    expect((await search(text)).slice(0, listed.length)).toEqual(listed);
  }
});

test('the page says that a concept beyond the commonest 20,000 was not drawn', async ({ open }) => {
  const random = new Random('many');
  const rows = Array.from({ length: 20_001 }, (_, row) => `T:c${row} ${random.float()} ${random.float()}\n`);
  const { at } = project({ 'many.txt': `20001 2\n${rows.join('')}` });
  await runExperiment({ embeddings: { many: { file: at('many.txt') } } }, { out: at('run') });
  const { page, url, search } = await open(at('run'));
  const note = 'Only the commonest 20,000 concepts of many are drawn';

  expect(await search('c20000')).toEqual([]);
  expect(await page.locator('#matches').innerText()).toContain(`No concept on the map matches. ${note}`);
  // Other matches must not hide it.
  expect(await search('c2000')).toEqual(['T:c2000']);
  expect(await page.locator('#matches').innerText()).toContain(note);
  await page.goto(`${url}#map&concept=T:c20000`);
  expect(await page.locator('#concept').innerText()).toContain(note);
});

test('search says how many matches there are, and shows the rest on request', async ({ open, planted }) => {
  const { page, search, searchBox } = await open(planted.run);
  const [options, note] = [page.locator('#matches [role=option]'), page.locator('#matches .note')];
  expect(await search('Drug:c')).toHaveLength(30);
  expect(await note.innerText()).toBe('30 of 50 matches. Show the rest');
  await page.getByRole('button', { name: 'Show the rest' }).click();
  expect([await options.count(), await note.innerText()]).toEqual([50, '50 of 50 matches.']);

  await search('Test:c');
  for (const key of ['ArrowUp', 'ArrowDown']) await searchBox.press(key);
  expect(await options.count()).toBe(50);
  expect(await options.nth(30).getAttribute('aria-selected')).toBe('true');
});

test('a match that has only the start of what was typed is marked as loose', async ({ open, planted }) => {
  const { page, search } = await open(planted.run);
  const loose = () =>
    page
      .getByRole('option', { name: /loose match/ })
      .locator('small')
      .allTextContents();
  expect(await search('hepatitis c')).toEqual(['Test:c05', 'Test:c04']);
  expect(await loose()).toEqual(['Test:c04']);
  for (const whole of ['hepatitis', 'C04', 'menieres']) {
    expect(await search(whole)).not.toEqual([]);
    expect(await loose()).toEqual([]);
  }
});
