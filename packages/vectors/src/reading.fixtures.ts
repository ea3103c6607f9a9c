import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createEmbedding, vectorAt } from '@medvec/core';
import { createTables } from '@medvec/tables';
import { afterAll, beforeEach } from 'vitest';

/** The services for the tests of one file, with what they logged in the current test. */
export function useFiles() {
  const folder = mkdtempSync(join(tmpdir(), 'medvec-vectors-'));
  const said = [];
  const say = (message) => said.push(message);
  const services = {
    tables: createTables({ scratch: folder, threads: 1 }),
    log: { info: say, warn: say, detail: say },
  };
  beforeEach(() => void (said.length = 0));
  afterAll(async () => {
    await services.tables.close();
    rmSync(folder, { recursive: true });
  });
  let files = 0;
  function save(content, name = `${++files}.txt`) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  }
  return { folder, services, said, save };
}

export function embeddingOf(vectors) {
  const rows = Object.values(vectors);
  return createEmbedding(Object.keys(vectors), Float32Array.from(rows.flat()), rows[0].length);
}

export function vectorsOf(embedding) {
  return Object.fromEntries(embedding.keys.map((key, row) => [key, [...vectorAt(embedding, row)]]));
}

/** Keys `k0`, `k1` and so on, with values from −0.5 to 0.5. */
export function randomEmbedding(rows, dimensions, random) {
  const keys = Array.from({ length: rows }, (_, row) => `k${row}`);
  return createEmbedding(
    keys,
    new Float32Array(rows * dimensions).map(() => random.float() - 0.5),
    dimensions,
  );
}
