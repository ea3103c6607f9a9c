import { expect } from 'vitest';
import { phone, test } from './report.fixtures.js';

const listOf = (...codes) => `#map${codes.map((code) => `&tick=Test:${code}`).join('')}`;
const keysOf = (...codes) => codes.map((code) => `Test:${code}`);

test('Back restores a list that was cleared, even after a reload, and so does a button', async ({
  open,
  planted,
}) => {
  const { page, find, ticked } = await open(planted.run, { hash: listOf('c01') });
  await find('c03');
  await page.getByLabel('In the code list').check();
  const clear = page.getByRole('button', { name: 'Clear the list' });
  await clear.dblclick();
  expect(await ticked()).toEqual([]);
  await page.reload();
  await page.goBack();
  expect(await ticked()).toEqual(keysOf('c01', 'c03'));
  expect(await page.getByLabel('In the code list').isChecked()).toBe(true);
  await page.goForward();
  expect(await ticked()).toEqual([]);
  await page.goBack();

  await clear.click();
  await page.getByRole('button', { name: 'Restore it' }).click();
  await expect.poll(ticked).toEqual(keysOf('c01', 'c03'));
  // A step further back leaves the concept, and keeps its tick.
  await page.goBack();
  expect([await page.locator('#concept h3').count(), await ticked()]).toEqual([0, keysOf('c01', 'c03')]);
});

test('the second click of a double click does nothing to what has moved under it', async ({
  open,
  planted,
}) => {
  const { page, ticked } = await open(planted.run, { ...phone, hash: listOf('c01', 'c02', 'c04') });
  const boxes = page.locator('#ticked input');
  await boxes.first().dblclick();
  expect(await ticked()).toEqual(keysOf('c02', 'c04'));

  await boxes.last().click();
  await page.locator('#clear').hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  expect(await ticked()).toEqual(keysOf('c02'));
});

test("a link's list replaces the one before, which Back restores", async ({ open, planted }) => {
  const { page, url, ticked } = await open(planted.run, { hash: listOf('c01', 'c02') });
  await page.goto(url + listOf('c02', 'c04'));
  expect(await ticked()).toEqual(keysOf('c02', 'c04'));
  expect(page.url()).toBe(url + listOf('c02', 'c04'));
  await page.goto(`${url}#map&concept=Test:c05`);
  expect(await ticked()).toEqual(keysOf('c02', 'c04'));
  await page.goBack();
  await page.goBack();
  expect(await ticked()).toEqual(keysOf('c01', 'c02'));
});
