import { expect } from 'vitest';
import { bagsOfReport, redrawn, test } from './report.fixtures.js';

const patientsWith = (...keys) => bagsOfReport.filter((bag) => keys.every((key) => bag.includes(key))).length;

/** What each listed neighbour's last line says, by key. */
const evidenceOn = async (page) =>
  Object.fromEntries(
    await page
      .locator('#concept .concept-row')
      .evaluateAll((rows) =>
        rows.map((row) => [
          row.querySelector('input').value,
          row.querySelector('small:last-child').textContent,
        ]),
      ),
  );

test('a neighbour has its patients, and those with both: exactly, as a bound, or not at all', async ({
  open,
  planted,
}) => {
  const { page, find } = await open(planted.run);
  await find('x1');
  expect(await page.locator('#concept header').innerText()).toContain('120 patients');
  expect([patientsWith('Test:x1', 'Drug:x2'), patientsWith('Test:x1', 'Drug:x3')]).toEqual([60, 40]);
  expect(await evidenceOn(page)).toMatchObject({
    'Drug:x2': '120 patients, 60 with both',
    // All of its patients have x1, and the exact count would say so.
    'Drug:x3': '40 patients, at least 29 with both',
    // Six patients have both.
    'Drug:x5': '66 patients, too few with both to show',
  });
});

test('an embedding that is drawn later, from the run folder alone, has its evidence too', async ({
  open,
  planted,
}) => {
  const { page, find } = await open(await redrawn(planted.run, { map: ['spare', 'svd'] }));
  await find('x1');
  expect(await page.locator('#map-note').innerText()).toContain('of spare');
  const lines = Object.entries(await evidenceOn(page));
  expect(lines).toHaveLength(12);
  for (const [key, line] of lines)
    expect(line).toMatch(new RegExp(`^${patientsWith(key)} patients, .* with both`));
  await page.getByLabel('Embedding', { exact: true }).selectOption('svd');
  expect(await evidenceOn(page)).toMatchObject({ 'Drug:x2': '120 patients, 60 with both' });
});

test('a concept with too little evidence is off the map, but search finds it and says why', async ({
  open,
  planted,
}) => {
  const { page, search, find, heading, ticked } = await open(planted.run);
  expect(await page.locator('#map-note').innerText()).toContain(
    'with too little evidence to have neighbours',
  );
  expect(await search('lonely')).toEqual(['Test:alone']);
  expect(await page.locator('#matches .tag').innerText()).toBe('too little evidence');
  await find('lonely');
  expect(await heading()).toBe('Lonely finding');
  expect(await page.locator('#concept').innerText()).toMatch(
    /15 patients.*too little evidence for it to have neighbours in svd/s,
  );
  expect(await page.locator('#concept li').count()).toBe(0);
  await page.getByLabel('In the code list').check();
  expect(await ticked()).toEqual(['Test:alone']);
  expect(page.url()).not.toContain('NaN');

  await page.getByLabel('Compare with').selectOption('other');
  expect(await page.locator('#concept').innerText()).toMatch(/neighbours in svd.*neighbours in other/s);
});
