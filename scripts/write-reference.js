// Writes the two files that are made from the option schemas. CI fails if they are out of date.
import { writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { pluginKinds } from '@medvec/core';
import { experimentSchema } from '@medvec/runner';
import { format, resolveConfig } from 'prettier';
import { editorSchema } from '../build/editor-schema.js';
import { listOptions } from '../build/option-list.js';
import { registryWith } from '../build/registry-with.js';

const registry = await registryWith([]);
const { seed, plugins, labels, embeddings, evaluators, normalisers } = experimentSchema.properties;
const {
  then: fromFile,
  else: { then: mapped, else: trained },
} = embeddings.additionalProperties;

const cell = (text) =>
  text.replace(/`[^`]*`|[*_<]/g, (found) => (found.length > 1 ? found : `\\${found}`)).replaceAll('|', '\\|');

function table(schema) {
  const rows = listOptions(schema ?? {}).map(({ name, type, fallback, description }) =>
    [`\`${name}\``, type, ['', 'required'].includes(fallback) ? fallback : `\`${fallback}\``, description]
      .map(cell)
      .join(' | '),
  );
  return rows.length > 0
    ? ['Option | Type | Default | Meaning', '--|--|--|--', ...rows].join('\n')
    : 'It has no options.';
}

const page = [
  '# Options',
  'Every option of `experiment.yaml`. `npm run reference` makes this page from the schemas, and `medvec plugins` prints the same.',
  '## The experiment',
  'Besides these, `sources`, `embeddings`, `evaluators` and `normalisers` each map names of your own to entries.',
  table({ properties: { seed, plugins, labels } }),
  ...Object.entries({
    'A trained embedding': trained,
    'An embedding from a file': fromFile,
    'A mapped embedding': mapped,
    'Every evaluator': evaluators.additionalProperties,
    'A normaliser': normalisers.additionalProperties,
  }).flatMap(([title, schema]) => [`### ${title}`, table(schema)]),
  ...pluginKinds.flatMap((kind) => [
    `## ${kind[0].toUpperCase()}${kind.slice(1)}s`,
    ...registry
      .list(kind)
      .flatMap(({ name, description, options }) => [`### ${name}`, description, table(options)]),
  ]),
].join('\n\n');

async function write(name, text) {
  const filepath = fileURLToPath(new URL(`../${name}`, import.meta.url));
  await writeFile(filepath, await format(text, { ...(await resolveConfig(filepath)), filepath }));
}

await write('docs/options.md', page);
await write('examples/experiment.schema.json', JSON.stringify(editorSchema(registry)));
