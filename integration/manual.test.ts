import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { checkout, codeBlocks, find, isRun, pages, readPage } from './manual.js';

const schema = JSON.parse(readPage('examples/experiment.schema.json'));
const validate = new Ajv({ strict: false }).compile(schema);
const faultsOf = (config) => (validate(config) ? [] : validate.errors);

test("the editors' schema refuses a misspelt option", () => {
  const embeddings = (trainer) => ({ embeddings: { a: { source: 's', trainer } } });
  expect(faultsOf(embeddings({ use: 'svd', shift: [1, 10] }))).toEqual([]);
  expect(faultsOf(embeddings({ use: 'svd', shfit: 10 }))).not.toEqual([]);
});

test.each(find('examples/*/*.yaml'))('%s points to that schema, and fits it', (example) => {
  expect(readPage(example)).toContain('$schema=../experiment.schema.json');
  expect(faultsOf(parse(readPage(example), { merge: true }))).toEqual([]);
});

test.each(pages)('%s has configs that fit it, and links that lead somewhere', (page) => {
  const configs = codeBlocks(page)
    .filter(({ language }) => language === 'yaml')
    .map(({ text }) => parse(text, { merge: true }));
  expect(configs.flatMap(faultsOf)).toEqual([]);

  const broken = [...readPage(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(
    ([, file, anchor]) => {
      const target = file ? resolve(checkout, dirname(page), file) : resolve(checkout, page);
      return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
    },
  );
  expect(broken.map(([link]) => link)).toEqual([]);
});

test('no block of the manual escapes the tests', () => {
  const unchecked = pages.flatMap((page) =>
    codeBlocks(page)
      .filter((block, index, blocks) =>
        block.language === 'output'
          ? index === 0 || !isRun(blocks[index - 1])
          : block.language !== 'yaml' && !isRun(block),
      )
      .map(({ language }) => [page, language]),
  );
  // The commands to install and test are CI's own, and the other block is a diagram.
  expect(unchecked).toEqual([
    ['README.md', 'console'],
    ['docs/architecture.md', 'text'],
  ]);
});

test('the README links to every page of the manual', () => {
  expect(find('docs/**/*.md').filter((page) => !readPage('README.md').includes(`](${page})`))).toEqual([]);
});

function anchorsOf(page) {
  const headings = [...readPage(page).matchAll(/^#+ (.*)$/gm)];
  return headings.map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}
