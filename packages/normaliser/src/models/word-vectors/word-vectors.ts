import { dimensionsOf, InputError } from '@medvec/sdk';
import { readVectorBatches } from '@medvec/sdk/vectors';
import { countOf, wordsOf } from '@medvec/sdk/unstable';
import type { ModelServices } from '../../services.js';

export interface WordVectors {
  /** In the order of their source, which as a rule puts the commonest first. */
  words: string[];
  dimensions: number;
  /** A row a word. */
  values: Float32Array;
}

export type VectorSource = { path: string } | { embedding: string };

export interface Selection {
  /** Words to keep wherever they stand in the source. */
  used: ReadonlySet<string>;
  /** How many of the first words to keep besides. */
  commonWords: number;
  /** Those of `used` that get a random vector if the source has none, so that they can be told apart. */
  trusted: readonly string[];
}

/** The chosen words of a file or an embedding, centred and scaled so that no setting depends on its units. */
export async function readWordVectors(
  source: VectorSource,
  { used, commonWords, trusted }: Selection,
  services: ModelServices,
): Promise<WordVectors> {
  const rows = new Map<string, Float32Array>();
  const capitalised = new Set<string>();
  const sample: string[] = [];
  for await (const { keys, values, dimensions } of batchesOf(source, services)) {
    sample.push(...keys.slice(0, 3 - sample.length));
    keys.forEach((key, row) => {
      const word = key.toLowerCase();
      const isWanted = rows.has(word)
        ? key === word && capitalised.has(word)
        : used.has(word) || (rows.size < commonWords && wordsOf(word)[0] === word);
      if (!isWanted) return;
      rows.set(word, values.slice(row * dimensions, (row + 1) * dimensions));
      if (key === word) capitalised.delete(word);
      else capitalised.add(word);
    });
    await services.pause();
  }
  checkCoverage(source, [...used], rows, sample, services);

  const unknown = trusted.filter((word) => !rows.has(word));
  const dimensions = rows.values().next().value!.length;
  const values = new Float32Array((rows.size + unknown.length) * dimensions);
  [...rows.values()].forEach((vector, row) => values.set(vector, row * dimensions));
  standardise(values.subarray(0, rows.size * dimensions), dimensions);
  const random = services.random('unknown words');
  for (let at = rows.size * dimensions; at < values.length; at++) {
    values[at] = Math.sqrt(3) * (2 * random.float() - 1);
  }
  return { words: [...rows.keys(), ...unknown], dimensions, values };
}

async function* batchesOf(source: VectorSource, services: ModelServices) {
  if ('path' in source) yield* readVectorBatches(source.path, services);
  else {
    const embedding = await services.embeddings(source.embedding);
    yield { keys: embedding.keys, values: embedding.vectors.data, dimensions: dimensionsOf(embedding) };
  }
}

function checkCoverage(
  source: VectorSource,
  used: string[],
  known: ReadonlyMap<string, unknown>,
  keys: string[],
  { log }: ModelServices,
): void {
  const [option, name] = 'path' in source ? ['vectors', source.path] : ['embedding', source.embedding];
  const share = used.filter((word) => known.has(word)).length / used.length;
  if (share === 0) {
    throw new InputError(
      `0 of ${countOf(used.length, 'word')} matched a key of ${name}. The phrases have ` +
        `${used.slice(0, 3).join(', ')}; the keys are ${keys.join(', ')}. This model needs vectors of words.`,
      { option: [option] },
    );
  }
  if (share < 0.5) log.warn(`\`${option}\` has under half of the words of the examples.`);
}

/** Gives each column a mean of 0, and all of them together a variance of 1. */
function standardise(values: Float32Array, dimensions: number): void {
  const rows = values.length / dimensions;
  const means = new Float64Array(dimensions);
  for (let at = 0; at < values.length; at++) means[at % dimensions] += values[at] / rows;
  let squares = 0;
  for (let at = 0; at < values.length; at++) {
    values[at] -= means[at % dimensions];
    squares += values[at] * values[at];
  }
  const scale = Math.sqrt(values.length / (squares || 1));
  for (let at = 0; at < values.length; at++) values[at] *= scale;
}
