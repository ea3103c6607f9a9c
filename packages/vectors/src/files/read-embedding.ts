import { existsSync } from 'node:fs';
import { currentKey, SystemRule } from '@medvec/codes';
import { InputError, Options, Path, type Embedding } from '@medvec/core';
import type { ReadingServices } from '@medvec/ontologies';
import { onlyFile } from '@medvec/tables';
import Type from 'typebox';
import { keepTwinsApart, toConceptKeys } from './concept-keys.js';
import { conceptsPath, readConcepts, type ConceptTable, type Described } from './concepts-file.js';
import { formatOf, readVectors, withoutRepeats } from './read-vectors.js';
import { openVectorTable } from './table-vectors.js';

export const embeddingFileOptions = Options({
  file: Path('Vectors: word2vec text or binary, GloVe, CSV or Parquet, gzip or not.'),
  system: Type.Optional(
    SystemRule('The code system of its keys, where they are bare codes; or how to tell it.'),
  ),
});

/** word2vec gives the end of a sentence a vector, as if it were a word. */
const endOfSentence = '</s>';

/** Reads vectors, with the labels and counts that lie beside them, and makes their keys canonical. */
export async function readEmbedding(
  pattern: string,
  { system }: { system?: SystemRule },
  services: ReadingServices,
): Promise<Embedding> {
  const path = onlyFile(pattern, ['file']);
  const written = await readVectors(path, services, (key) => key !== endOfSentence);
  if (written.keys.length === 0) throw new InputError(`${path} holds no vectors.`);
  const table = await openConcepts(path, services);
  const concepts = table && (await readConcepts(table, written.keys));

  // What medvec saved has its keys as they should be, even where they only look like codes.
  const isOurs = concepts?.every(Boolean) && system === undefined && table?.isBeside;
  const canonical = isOurs
    ? written.keys.map(currentKey)
    : toConceptKeys(written.keys, system, path, services);
  const keys = keepTwinsApart(written.keys, canonical, path, services.log);
  const embedding = withoutRepeats({ ...written, keys }, path, services.log);
  if (!concepts) return embedding;

  const firstRows = new Map(keys.map((key, row) => [key, row] as const).reverse());
  const described = embedding.keys.map((key) => concepts[firstRows.get(key)!] ?? {});
  const byKey = <Value>(valueOf: (entry: Described) => Value | undefined) => {
    const values = new Map<string, Value>();
    described
      .map(valueOf)
      .forEach((value, row) => value !== undefined && values.set(embedding.keys[row], value));
    return values.size > 0 ? values : undefined;
  };
  const counts = described.map(({ count }) => count);
  return {
    ...embedding,
    labels: byKey(({ label }) => label),
    counts: counts.every((count) => count !== undefined) ? Float64Array.from(counts) : undefined,
    patients: byKey(({ patients }) => patients),
  };
}

/** A table of vectors may hold its labels and counts itself. */
async function openConcepts(path: string, { tables }: ReadingServices): Promise<ConceptTable | undefined> {
  if (existsSync(conceptsPath(path))) {
    const table = await tables.open(conceptsPath(path), { expect: ['concept', 'label'] });
    return { table, keyColumn: table.columns[0], isBeside: true };
  }
  if ((await formatOf(path)) !== 'table') return undefined;
  const { table, keyColumn } = await openVectorTable(path, tables);
  return [...table.find('label'), ...table.find('count')].length > 0
    ? { table, keyColumn, isBeside: false }
    : undefined;
}
