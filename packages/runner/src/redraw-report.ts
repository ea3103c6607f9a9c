import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError, suggest } from '@medvec/core';
import { leadingEmbeddings, renderReport, type DrawnEmbedding } from '@medvec/report';
import type { Services } from '@medvec/sdk';
import { writeAtomically } from '@medvec/tables';
import { readEmbedding } from '@medvec/vectors';
import { readResults } from './folder/results-file.js';
import { runFiles, runStage } from './folder/run-folder.js';
import { readStage, reseal } from './folder/stored-stage.js';
import type { StageData } from './graph/stage.js';
import { hashFile } from './hash-file.js';
import { embeddingFiles, type EmbeddingResult } from './stages/embedding.js';
import type { Evaluation } from './stages/evaluator.js';

/**
 * Draws a run folder's report again from what the folder holds, and gives its path.
 * `mapped` names the embeddings to draw a map of: by default, the two that did best.
 */
export async function redrawReport(
  folder: string,
  { mapped, force }: { mapped?: string[]; force?: boolean },
  services: Services,
): Promise<string> {
  const results = readResults(folder);
  const path = join(folder, runFiles.report);
  const run = readStage(folder, runStage);
  const assertReplaceable = async () => {
    if (force || !existsSync(path) || run?.files[runFiles.report] === (await hashFile(path))) return;
    const why = run
      ? 'was changed since medvec wrote it'
      : `may not be medvec's, since ${join(folder, runStage)}.json is missing or damaged`;
    throw new InputError(`${path} ${why}. Move it, or replace it with --force.`);
  };
  await assertReplaceable();

  const names = Object.keys(results.embeddings);
  const embeddings = new Map<string, DrawnEmbedding>();
  for (const name of mapped ?? leadingEmbeddings(results)) {
    if (!names.includes(name))
      throw new InputError(`The run has no embedding named "${name}". ${suggest(name, names)}`);
    const [vectors] = embeddingFiles(name);
    const embedding = await readEmbedding(join(folder, vectors), {}, services);
    const stage = readStage<StageData<EmbeddingResult>>(folder, `embeddings/${name}`);
    // The evidence goes by rows, which an edit may have moved.
    const isAsWritten = stage?.files[vectors] === (await hashFile(join(folder, vectors)));
    embeddings.set(name, { embedding, evidence: isAsWritten ? stage.data.result.evidence : undefined });
  }
  const groupings = new Map(
    Object.keys(results.evaluators).map((name) => {
      const stage = readStage<StageData<Evaluation>>(folder, `evaluators/${name}`);
      return [name, new Map(stage?.data.result.groups)];
    }),
  );
  const page = await renderReport({ results, embeddings, groupings }, services);
  await assertReplaceable();
  await writeAtomically(path, (draft) => writeFile(draft, page, { mode: 0o600 }));
  if (run) await reseal(run, runFiles.report);
  return path;
}
