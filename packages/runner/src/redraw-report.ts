import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError, suggest, type Embedding } from '@medvec/core';
import { leadingEmbeddings, renderReport } from '@medvec/report';
import type { Services } from '@medvec/sdk';
import { writeAtomically } from '@medvec/tables';
import { readEmbedding } from '@medvec/vectors';
import { readResults } from './folder/results-file.js';
import { runFiles } from './folder/run-folder.js';
import { readStage } from './folder/stored-stage.js';
import type { StageData } from './graph/stage.js';
import { embeddingFiles } from './stages/embedding.js';
import type { Evaluation } from './stages/evaluator.js';

/**
 * Draws a run folder's report again from what the folder holds, and gives its path.
 * @param mapped The embeddings to draw a map of. By default, the two that did best.
 */
export async function redrawReport(
  folder: string,
  mapped: string[] | undefined,
  services: Services,
): Promise<string> {
  const results = readResults(folder);
  const path = join(folder, runFiles.report);
  if (
    existsSync(path) &&
    !(await readFile(path, 'utf8')).includes('<meta name="generator" content="medvec">')
  ) {
    throw new InputError(`${path} is in the way, and medvec did not write it. Move it first.`);
  }

  const names = Object.keys(results.embeddings);
  const embeddings = new Map<string, Embedding>();
  for (const name of mapped ?? leadingEmbeddings(results)) {
    if (!names.includes(name))
      throw new InputError(`The run has no embedding named "${name}". ${suggest(name, names)}`);
    embeddings.set(name, await readEmbedding(join(folder, embeddingFiles(name)[0]), {}, services));
  }
  const groupings = new Map(
    Object.keys(results.evaluators).map((name) => {
      const stage = readStage<StageData<Evaluation>>(folder, `evaluators/${name}`);
      return [name, new Map(stage?.data.result.groups)];
    }),
  );
  const page = await renderReport({ results, embeddings, groupings }, services);
  await writeAtomically(path, (draft) => writeFile(draft, page, { mode: 0o600 }));
  return path;
}
