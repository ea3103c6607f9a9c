import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { cachedModel, copyModel } from './model-folder.js';
import { Transformers } from './transformer.js';

const log = { info() {} };
/** All that is read of a graph here: where it says that its weights are. */
const graphWith = (name) => `\x0a\x08location\x12${String.fromCharCode(name.length)}${name}`;
const model = {
  'config.json': '{}',
  'tokenizer.json': '{}',
  'tokenizer_config.json': '{}',
  'onnx/model.onnx': graphWith('weights.bin'),
  'onnx/weights.bin': 'weights',
  '1_Pooling/config.json': '{ "pooling_mode_cls_token": true, "pooling_mode_mean_tokens": false }',
};
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.includes('.'))
    .sort();

function folderOf(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'medvec-encoder-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** Stands in for the optional package. A text is its digits between the tokens 3 and 4, and a token's vector is (id, 1). */
function transformers() {
  const encode = (text) => [3, ...[...text].map((digit) => Number(digit) || 1), 4];
  const tokeniser = (texts, { max_length: most = Infinity }) => {
    const rows = texts.map((text) => encode(text).slice(0, most));
    const dims = [rows.length, Math.max(...rows.map((row) => row.length))];
    const ids = rows.flatMap((row) => [...row, ...Array(dims[1] - row.length).fill(0)]);
    const tensor = (values) => ({ data: BigInt64Array.from(values, BigInt), dims });
    return { input_ids: tensor(ids), attention_mask: tensor(ids.map(Math.sign)) };
  };
  const run = async ({ input_ids: { data, dims } }) => ({
    last_hidden_state: {
      data: Float32Array.from([...data].flatMap((id) => [Number(id), 1])),
      dims: [...dims, 2],
    },
  });
  const library = {
    AutoTokenizer: { from_pretrained: async () => Object.assign(tokeniser, { encode }) },
    AutoModel: { from_pretrained: async () => Object.assign(run, { dispose() {} }) },
  };
  return Object.assign(new Transformers(), { library: async () => library });
}

/** The pooled token id of each text. */
async function pooled(files, texts, pooling) {
  const values = await (await transformers().open(folderOf(files), 1))(texts, pooling);
  return texts.map((_, at) => Number((values[2 * at] / values[2 * at + 1]).toFixed(3)));
}

test.each([
  [undefined, [5, 3.5]],
  ['{ "pooling_mode_cls_token": true }', [3, 3]],
  ['{ "pooling_mode_max_tokens": true }', [8, 4]],
  ['{ "pooling_mode": "lasttoken" }', [4, 4]],
])('the pooling is as the folder states it: %s', async (stated, expected) => {
  expect(await pooled(stated && { '1_Pooling/config.json': stated }, ['8', ''])).toEqual(expected);
});

test('a pooling that disagrees with the folder, or that medvec lacks, is an error', async () => {
  await expect(pooled(model, ['8'], 'mean')).rejects.toThrow(
    '`pooling` is mean, but the model was trained with cls',
  );
  await expect(
    pooled({ '1_Pooling/config.json': '{ "pooling_mode_weightedmean_tokens": true }' }, ['8']),
  ).rejects.toThrow('pools by weightedmean_tokens');
});

test.each([
  ['sentence_bert_config.json', '{ "max_seq_length": 3 }'],
  ['config.json', '{ "max_position_embeddings": 5 }'],
])('a text is cut to the length in %s, and keeps its closing token', async (file, content) => {
  expect(await pooled({ [file]: content }, ['89999', ''])).toEqual([5, 3.5]);
});

test('a copy has the weights that the graph names, and what the folder states', async () => {
  const copy = folderOf();
  await copyModel(folderOf({ ...model, 'onnx/model_int8.onnx': '' }), copy);
  expect(filesIn(copy)).toEqual(Object.keys(model).sort());
  await expect(copyModel(folderOf({ 'model.onnx': graphWith('../weights') }), copy)).rejects.toThrow(
    'outside its folder',
  );
});

/** A mirror on this machine, and the paths that it was asked for. */
async function mirror() {
  const asked = [];
  const server = createServer(({ url }, response) => {
    asked.push(url);
    const content = model[url.replace('/hub/maker/small/resolve/main/', '')];
    response.writeHead(content ? 200 : 404, { connection: 'close' }).end(content);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('HF_ENDPOINT', `http://127.0.0.1:${server.address().port}/hub/`);
  vi.stubEnv('XDG_CACHE_HOME', folderOf());
  for (const name of ['HF_TOKEN', 'HF_ACCESS_TOKEN', 'HF_HUB_OFFLINE', 'TRANSFORMERS_OFFLINE'])
    vi.stubEnv(name, '');
  return asked;
}

test('a model comes whole from the mirror in HF_ENDPOINT', async () => {
  await mirror();
  expect(filesIn(await cachedModel('maker/small', transformers(), log))).toEqual(Object.keys(model).sort());
  await expect(cachedModel('maker/other', transformers(), log)).rejects.toThrow(
    'from HF_ENDPOINT (config.json: 404',
  );
});

test('with HF_HUB_OFFLINE nothing is asked for, and a model that was fetched before still opens', async () => {
  const asked = await mirror();
  const folder = await cachedModel('maker/small', transformers(), log);
  asked.length = 0;
  vi.stubEnv('HF_HUB_OFFLINE', '1');
  expect(await cachedModel('maker/small', transformers(), log)).toBe(folder);
  await expect(cachedModel('maker/other', transformers(), log)).rejects.toThrow('HF_HUB_OFFLINE forbids');
  expect(asked).toEqual([]);
});
