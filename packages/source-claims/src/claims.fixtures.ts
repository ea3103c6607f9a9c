import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createTables } from '@medvec/tables';
import { startPlugin } from 'medvec/testing';
import { onTestFinished } from 'vitest';
import plugins from './index.js';

/** A folder of these files, for one test. A list is a file's lines, and an object among them is JSON. */
export function folderOf(files) {
  const folder = mkdtempSync(join(tmpdir(), 'medvec-claims-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const asLine = (line) => `${typeof line === 'string' ? line : JSON.stringify(line)}\n`;
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), Array.isArray(content) ? content.map(asLine).join('') : content);
  }
  return folder;
}

/** Saves what each query gives as a Parquet file in the folder. */
export async function addParquet(folder, queries) {
  const tables = createTables({ scratch: folder, threads: 1 });
  for (const [name, query] of Object.entries(queries)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    await tables.run(`COPY (${query}) TO '${join(folder, name)}' (FORMAT parquet)`);
  }
  await tables.close();
  return folder;
}

const iso = (day) => (day === null ? 'never' : new Date(day * 86_400_000).toISOString().slice(0, 10));

/** A claims source over files, or over a folder. */
export async function claimsOf(files, options) {
  const folder = typeof files === 'string' ? files : folderOf(files);
  const started = await startPlugin(plugins[0], { minPatients: 1, ...options }, { folder, threads: 1 });
  onTestFinished(started.close);
  const source = started.product;
  return {
    ...started,
    source,
    /** Each bag's keys, in the order of the corpus. */
    async corpus() {
      const corpus = await source.corpus();
      const bags = [];
      for (let block = 0; block < corpus.blocks; block++) {
        const { offsets, concepts, patients } = await corpus.readBlock(block);
        patients.forEach((_, bag) =>
          bags.push(
            [...concepts.subarray(offsets[bag], offsets[bag + 1])].map((id) => corpus.vocabulary.keys[id]),
          ),
        );
      }
      return bags;
    },
    async bags() {
      return (await this.corpus()).map((bag) => bag.toSorted().join(' ')).sort();
    },
    /** `patient day concept`, and when it was known if that is another day. */
    async events() {
      const lines = [];
      for await (const { patient, events } of source.events()) {
        for (const { concept, day, knownAt } of events) {
          lines.push(`${patient} ${iso(day)} ${concept}${knownAt === day ? '' : ` known ${iso(knownAt)}`}`);
        }
      }
      return lines.sort();
    },
    labels: async () => Object.fromEntries(await source.labels()),
  };
}

/** The usual long table, `e.csv`, of `id,day,code`. */
export function long(system = 'X', more = {}) {
  return { path: 'e.csv', patient: 'id', date: 'day', codes: [{ system, columns: 'code' }], ...more };
}
