import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createEmbedding } from '@medvec/core';
import { startPlugin } from 'medvec/testing';
import { onTestFinished } from 'vitest';

/** An evaluator for one test. Each of `files` is saved, and given as the option of its name unless it has an ending. */
export async function start(plugin, files, options = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'medvec-evaluator-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  const paths = Object.fromEntries(
    Object.keys(files).flatMap((name) => (name.includes('.') ? [] : [[name, name]])),
  );
  const started = await startPlugin(plugin, { ...paths, ...options }, { folder, threads: 1 });
  onTestFinished(started.close);
  const { product, log } = started;
  const methods = ['concepts', 'evaluate', 'baselines', 'groups'].map((name) => [
    name,
    product[name]?.bind(product),
  ]);
  return { ...Object.fromEntries(methods), log };
}

/** Unit vectors in a plane, by their angles in degrees. */
export function atAngles(angles) {
  const radians = Object.values(angles).map((angle) => (angle * Math.PI) / 180);
  return createEmbedding(
    Object.keys(angles),
    Float32Array.from(radians.flatMap((angle) => [Math.cos(angle), Math.sin(angle)])),
    2,
  );
}

export function csv(header, rows) {
  return `${[header, ...rows].join('\n')}\n`;
}

export function byQuery({ queries }) {
  return Object.fromEntries(queries.ids.map((id, index) => [id, queries.values[index]]));
}

/** The discount of the second neighbour. That of the first is 1. */
export const second = 1 / Math.log2(3);
