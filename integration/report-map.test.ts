import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadEmbedding } from 'medvec';
import { expect } from 'vitest';
import { medvec, project } from '../src/experiments.fixtures.js';
import { hostile, phone, pictureOf, test } from './report.fixtures.js';

test('one can search, click and read neighbours, offline, and markup stays text', async ({
  open,
  planted,
}) => {
  const { page, search, keysIn, heading } = await open(planted.run);
  await search('menieres');
  await page.getByRole('option', { name: /Ménière/ }).click();
  expect(await heading()).toBe("Ménière's disease");
  expect((await keysIn('Nearest in Test')).slice(0, 4).sort()).toEqual([
    'Test:c13',
    'Test:c23',
    'Test:c33',
    'Test:c43',
  ]);

  await page.getByRole('button', { name: hostile }).click();
  expect(await heading()).toBe(hostile);

  // The chosen concept is in the middle of the canvas.
  const canvas = page.locator('canvas');
  await canvas.press('Escape');
  expect(await page.locator('#concept h3').count()).toBe(0);
  await canvas.hover();
  expect(await page.getByRole('tooltip').textContent()).toContain(hostile);
  await canvas.click();
  expect(await heading()).toBe(hostile);

  await page.getByLabel('Colour by').selectOption('groups of groups');
  expect(await page.locator('#legend li').allTextContents()).toContain(hostile);
  await page.getByLabel('Embedding', { exact: true }).selectOption('other');
  expect(await page.locator('#map-note').textContent()).toContain('The 106 concepts of other');
  expect(await heading()).toBe(hostile);

  expect(await page.locator('#scores h4').last().textContent()).toContain(hostile);
  expect(await page.locator('.meaning').last().textContent()).toBe(hostile);
  expect(await page.getByRole('img', { name: 'Loss during training: other' }).count()).toBe(1);
  expect(await page.locator('img').count()).toBe(0);
});

test('Back returns to the last concept, and the address gives a colleague the same view', async ({
  open,
  planted,
}) => {
  const { page, url, find, heading } = await open(planted.run);
  await find('c03');
  const first = await pictureOf(page);
  await page.getByRole('button', { name: hostile }).click();
  await page.getByRole('link', { name: 'Data' }).click();
  await page.goBack();
  await page.goBack();
  expect(await heading()).toBe("Ménière's disease");
  expect(await pictureOf(page)).toBe(first);
  await page.goForward();
  expect(await heading()).toBe(hostile);

  await page.getByLabel('Compare with').selectOption('other');
  await page.getByLabel('Colour by').selectOption('groups of groups');
  await page.getByLabel('In the code list').check();
  await page.getByRole('button', { name: 'Zoom in' }).click();
  await expect.poll(() => page.url()).toMatch(/#map&.*concept=Drug:c53&at=[\d.,]+,2[\d.]*&/);
  const colleague = await page.context().newPage();
  await colleague.goto(page.url());
  expect(await colleague.locator('#map').innerText()).toBe(await page.locator('#map').innerText());
  expect(await colleague.locator('#map').evaluate((map) => map.getBoundingClientRect().top < 450)).toBe(true);
  expect(colleague.url()).toBe(page.url());

  // A link to another run, or one that was cut short.
  await page.goto(`${url}#map&embedding=gone&beside=gone&colouring=gone&at=1,&concept=Test:%E0gone`);
  expect(await page.locator('#concept').textContent()).toContain('It has no vector in svd.');
});

test('the controls and the map agree after leaving the page, and after reloading it', async ({
  open,
  planted,
}) => {
  const { page } = await open(planted.run);
  const menus = [page.getByLabel('Embedding', { exact: true }), page.getByLabel('Colour by')];
  const before = await pictureOf(page);
  await menus[1].selectOption('groups of groups');
  await menus[0].selectOption('other');
  const after = await pictureOf(page);
  expect(after).not.toBe(before);
  await page.goto('about:blank');
  for (const comeBack of [() => page.goBack(), () => page.reload()]) {
    await comeBack();
    expect([await menus[0].inputValue(), await menus[1].inputValue()]).toEqual(['other', 'groups of groups']);
    expect(await page.locator('#map-note').textContent()).toContain('of other');
    expect(await pictureOf(page)).toBe(after);
  }
});

test('a close-up stays on its concept when the window, or the panel, changes size', async ({
  open,
  planted,
}) => {
  const { page, find } = await open(planted.run);
  await find('c03');
  for (let step = 0; step < 6; step++) await page.getByRole('button', { name: 'Zoom in' }).click();
  for (const resize of [
    () => page.setViewportSize({ width: 900, height: 700 }),
    () => page.getByLabel('Compare with').selectOption('other'),
    () => page.setViewportSize({ width: 390, height: 800 }),
  ]) {
    await resize();
    await pictureOf(page);
    await page.mouse.move(0, 0);
    await page.locator('canvas').hover();
    expect(await page.getByRole('tooltip').innerText()).toContain('Test:c03');
  }
});

test("two embeddings' neighbours stand side by side, each as the API gives them", async ({
  open,
  planted,
}) => {
  const { run } = planted;
  const { page, find, keysIn } = await open(run);
  await find('c03');
  await page.getByLabel('Compare with').selectOption('other');
  const sides = [];
  for (const name of ['svd', 'other']) {
    const space = await loadEmbedding(join(run, 'embeddings', `${name}.txt`));
    const title = `Nearest in Drug, by ${name}`;
    const keys = await keysIn(title);
    // Within a planted group the cosines tie, to the precision of the kernels.
    expect(keys.map((key) => space.similarity('Test:c03', key))).toEqual(
      space
        .neighbours('Test:c03', { k: 6, system: 'Drug' })
        .map(({ similarity }) => expect.closeTo(similarity, 5)),
    );
    sides.push({ keys, list: page.getByRole('list', { name: title }) });
  }
  const [left, right] = [await sides[0].list.boundingBox(), await sides[1].list.boundingBox()];
  expect([right.y, right.x >= left.x + left.width]).toEqual([left.y, true]);
  expect(await sides[0].list.getByText('in both').count()).toBe(
    sides[0].keys.filter((key) => sides[1].keys.includes(key)).length,
  );
});

test('every control works by keyboard, and the ticked concepts download as a code list', async ({
  open,
  planted,
}) => {
  const { run } = planted;
  const { page, heading, keysIn } = await open(run, {
    viewport: { width: 390, height: 740 },
  });
  const { keyboard } = page;
  const hasFocus = (selector) =>
    page.evaluate((wanted) => globalThis.document.activeElement.matches(wanted), selector);
  const tabTo = async (selector, key = 'Tab') => {
    for (let presses = 0; presses < 90; presses++) {
      await keyboard.press(key);
      if (await hasFocus(selector)) return;
    }
    throw new Error(`${key} never reaches ${selector}.`);
  };
  const changesMap = async (key) => {
    const before = await pictureOf(page);
    await keyboard.press(key);
    expect(await pictureOf(page), key).not.toBe(before);
  };

  await tabTo('nav [href="#map"]');
  await keyboard.press('Enter');
  await keyboard.press('Tab');
  await keyboard.type('c0');
  for (let step = 0; step < 3; step++) await keyboard.press('ArrowDown');
  await keyboard.press('Enter');
  expect(await heading()).toBe("Ménière's disease");

  await tabTo('#embedding');
  for (const key of ['ArrowDown', 'ArrowUp']) await changesMap(key);
  await tabTo('#beside');
  await keyboard.press('ArrowDown');
  expect(await keysIn('Nearest in Drug, by other')).toHaveLength(6);
  await tabTo('#colouring');
  await changesMap('ArrowDown');
  await tabTo('canvas');
  for (const key of ['+', 'ArrowLeft', '-', '0']) await changesMap(key);
  for (const button of ['#zoom-in', '#zoom-in', '#zoom-out', '#zoom-reset']) {
    if (!(await hasFocus(button))) await tabTo(button);
    await changesMap('Enter');
  }

  for (const key of ['Test:c03', 'Test:c13']) {
    await tabTo(`#concept [value="${key}"]`);
    await keyboard.press('Space');
  }
  await tabTo('#concept button');
  await keyboard.press('Enter');
  expect(await heading()).toBe('=1+2, or more');
  await page.goBack();
  await page.reload();
  expect(await keysIn('Code list')).toEqual(['Test:c03', 'Test:c13']);

  await tabTo('#download', 'Shift+Tab');
  const [download] = await Promise.all([page.waitForEvent('download'), keyboard.press('Enter')]);
  expect(readFileSync(await download.path(), 'utf8')).toBe(
    `concept,label\nTest:c03,Ménière's disease\nTest:c13,"'=1+2, or more"\n`,
  );

  const list = project().at(download.suggestedFilename());
  await download.saveAs(list);
  const { stdout } = await medvec([
    'expand',
    join(run, 'embeddings/svd.txt'),
    '--seeds',
    list,
    '-k',
    '0',
    '--json',
  ]);
  expect(JSON.parse(stdout).map(({ key }) => key)).toEqual(['Test:c03', 'Test:c13']);

  await tabTo('#ticked input', 'Shift+Tab');
  await keyboard.press('Space');
  expect([await keysIn('Code list'), await hasFocus('#ticked input')]).toEqual([['Test:c03'], true]);
  await tabTo('#clear');
  await keyboard.press('Enter');
  expect(await page.locator(':checked[type=checkbox]').count()).toBe(0);
});

/** Whether it is on the screen, with nothing over it. */
const isSeen = (locator) =>
  locator.evaluate((own) => {
    const { left, top, bottom } = own.getBoundingClientRect();
    return [top + 2, bottom - 2].every((y) =>
      own.contains(globalThis.document.elementFromPoint(left + 10, y)),
    );
  });

test("on a phone the chosen concept's heading is on the screen, however it was chosen", async ({
  open,
  planted,
}) => {
  const { page, find, heading } = await open(planted.run, { ...phone, hash: '#map&concept=Test:c03' });
  const title = page.locator('#concept h3');
  expect(await isSeen(title), 'by a link').toBe(true);
  await page.locator('#concept button').last().click();
  expect([await isSeen(title), await heading()], 'as a neighbour').toEqual([
    true,
    expect.stringMatching(/c\d\d/),
  ]);
  await page.getByRole('link', { name: 'Map' }).click();
  await find('x1');
  expect(await isSeen(title), 'by search').toBe(true);
  await page.getByRole('link', { name: 'Map' }).click();
  await page.locator('canvas').click();
  expect(await isSeen(title), 'on the map').toBe(true);
});

test('the heads of two columns stay in view as their lists scroll', async ({ open, planted }) => {
  for (const size of [{ viewport: { width: 1280, height: 600 } }, phone]) {
    const { page } = await open(planted.run, { ...size, hash: '#map&beside=other&concept=Test:c03' });
    await page
      .locator('#concept li')
      .last()
      .evaluate((row) => row.scrollIntoView({ block: 'end' }));
    const heads = await page.locator('#concept b').all();
    const seen = [page.locator('#concept h3'), ...heads].map(isSeen);
    expect(await Promise.all(seen)).toEqual([false, true, true]);
  }
});

test('a link to an embedding that was not drawn says so, and how to draw it', async ({ open, planted }) => {
  const { page, url, heading } = await open(planted.run, { hash: '#map&embedding=spare&concept=Test:c03' });
  const notice = page.locator('#stray-link');
  expect(await notice.innerText()).toMatch(/spare, which was not drawn.*is of svd.*--map svd other spare\.$/);
  expect([await isSeen(notice), await heading()]).toEqual([true, "Ménière's disease"]);
  await page.getByLabel('Embedding', { exact: true }).selectOption('other');
  expect(await notice.isVisible()).toBe(false);
  await page.goto(`${url}#map&beside=gone`);
  expect(await notice.innerText()).toBe(
    'The link asks for gone, but this run has no such embedding. The map is of svd.',
  );
});
