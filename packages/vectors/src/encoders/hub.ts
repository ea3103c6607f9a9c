import { createWriteStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { modelFiles, statementFiles, weightFilesOf } from './model-files.js';

/** The variable by which the user has forbidden requests, read as Hugging Face's own clients read it. */
export function offlineVariable(): string | undefined {
  return ['HF_HUB_OFFLINE', 'TRANSFORMERS_OFFLINE'].find((name) =>
    /^(1|on|yes|true)$/i.test(process.env[name] ?? ''),
  );
}

function hubAddress(): string {
  return (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
}

/** Fetches a model's files into a folder. The library would leave out those that state its pooling and longest input. */
export async function fetchModel(name: string, folder: string): Promise<void> {
  const token = process.env.HF_TOKEN || process.env.HF_ACCESS_TOKEN;
  async function fetchFile(file: string, isOptional = false): Promise<void> {
    const address = `${hubAddress()}/${name}/resolve/main/${file.split('/').map(encodeURIComponent).join('/')}`;
    const response = await fetch(address, { headers: token ? { authorization: `Bearer ${token}` } : {} });
    if (!response.ok) {
      await response.body?.cancel();
      // A mirror in a bucket answers 403 for a file that it lacks.
      if (isOptional && [403, 404].includes(response.status)) return;
      throw new Error(`${file}: ${response.status} ${response.statusText}`.trim());
    }
    await mkdir(dirname(join(folder, file)), { recursive: true });
    await pipeline(response.body!, createWriteStream(join(folder, file)));
  }
  const graph = 'onnx/model.onnx';
  for (const file of [...modelFiles, graph]) await fetchFile(file);
  for (const file of await weightFilesOf(join(folder, graph))) await fetchFile(`onnx/${file}`);
  for (const file of Object.values(statementFiles)) await fetchFile(file, true);
}
