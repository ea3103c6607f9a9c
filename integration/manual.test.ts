import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { Ajv } from 'ajv';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { checkout, codeBlocks, readPage } from './manual.js';

const find = (...patterns) => globSync(patterns, { cwd: checkout, ignore: ['examples/data', '**/runs'] });
const pages = find('README.md', 'docs/**/*.md', 'examples/*/*.md');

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
    .map(({ text }) => parse(text, { merge: true }))
    .filter((config) => Object.keys(config).every((key) => key in schema.properties));
  expect(configs.flatMap(faultsOf)).toEqual([]);

  const broken = [...readPage(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(
    ([, file, anchor]) => {
      const target = file ? resolve(checkout, dirname(page), file) : resolve(checkout, page);
      return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
    },
  );
  expect(broken.map(([link]) => link)).toEqual([]);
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
