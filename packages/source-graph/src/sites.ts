import { createHash } from 'node:crypto';
import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { InputError, message, total } from '@medvec/sdk';
import type { ConceptSource, Counting, Graph, Vocabulary } from '@medvec/sdk';
import { combineGraphs, filterPairs, mergeGraphs } from '@medvec/sdk/graphs';
import type { Table } from '@medvec/sdk/tables';
import {
  countOf,
  countsFiles,
  currentKey,
  formatCount,
  indexKeys,
  once,
  readManifest,
  sumOf,
  unguarded,
  type CountsManifest,
} from '@medvec/sdk/unstable';
import { loadEdges, readCount, surveyEdges } from './edges.js';
import { requireSameRecoding } from './same-recoding.js';
import type { CountsServices } from './services.js';

interface Site {
  folder: string;
  manifest: CountsManifest;
  vocabulary: Vocabulary;
  labels: Map<string, string>;
  patients: Map<string, number>;
}

/** Folders from `medvec counts`, merged. */
export class Sites implements ConceptSource {
  private readonly graphs = {
    bin: once(() => this.merge('bins')),
    patient: once(() => this.merge('patients')),
  };

  constructor(
    private readonly folders: string[],
    private readonly services: CountsServices,
  ) {}

  async graph({ per, minPairPatients = 1 }: Counting) {
    const graph = await this.graphs[per]();
    const floors = (await this.sites()).map(({ manifest }) => manifest.minPatients);
    if (minPairPatients === 1 || floors.every((floor) => floor >= minPairPatients)) return graph;
    const patients = await this.patientsPerPair();
    if (!isDeepStrictEqual([patients.rowStarts, patients.columns], [graph.rowStarts, graph.columns])) {
      throw new InputError(
        `A pair in ${countsFiles.pairs} has patients but no bins, or bins but no patients. Ask for the folder again.`,
        { option: ['path'] },
      );
    }
    return filterPairs(graph, (_, at) => patients.counts[at] >= minPairPatients);
  }

  async labels() {
    return new Map((await this.sites()).toReversed().flatMap((site) => [...site.labels]));
  }

  async patientsPerConcept() {
    const sites = await this.sites();
    const { keys } = (await this.graphs.bin()).vocabulary;
    return Float64Array.from(keys, (key) => sumOf(sites.map(({ patients }) => patients.get(key) ?? 0)));
  }

  async summary() {
    const sites = await this.sites();
    const { keys, counts } = (await this.graphs.bin()).vocabulary;
    const total = (values: (number | null)[]) =>
      values.reduce((sum, value) => (sum === null || value === null ? null : sum + value));
    return {
      patients: total(sites.map(({ manifest }) => manifest.patients)),
      bags: total(sites.map(({ manifest }) => manifest.bins)),
      concepts: keys.length,
      mentions: sumOf(counts),
    };
  }

  async report() {
    const tables = (await this.sites()).map(({ folder, manifest }) => ({
      path: join(folder, countsFiles.pairs),
      rows: manifest.pairs,
      leftOut: {},
    }));
    return { tables, systems: [] };
  }

  private readonly sites = once(async () => {
    const sites: Site[] = [];
    const seen = new Map<string, string>();
    for (const folder of this.folders) {
      const site = await this.readSite(folder);
      const [first = site] = sites;
      if (site.manifest.interval !== first.manifest.interval) {
        throw new InputError(
          `${first.folder} was counted by the interval "${first.manifest.interval}" and ${folder} by ` +
            `"${site.manifest.interval}", so their counts cannot be added up. Have every site use one interval.`,
          { option: ['path'] },
        );
      }
      for (const earlier of sites) requireSameRecoding(earlier, site);
      const { keys, counts } = site.vocabulary;
      const digest = createHash('sha256')
        .update(JSON.stringify([site.manifest, keys]))
        .update(counts)
        .digest('hex');
      if (seen.has(digest)) {
        const message = `${folder} is a copy of ${seen.get(digest)}, and would count its patients twice.`;
        throw new InputError(message, { option: ['path'] });
      }
      seen.set(digest, folder);
      sites.push(site);
    }
    return sites;
  });

  private async readSite(folder: string): Promise<Site> {
    const manifest = await readManifest(folder);
    const columns = ['concept', 'bins', 'label', 'patients'];
    const table = await this.services.tables.open(join(folder, countsFiles.concepts), { expect: columns });
    const mentions = new Map<string, number>();
    const labels = new Map<string, string>();
    const patients = new Map<string, number>();
    for await (const { cells, line } of table.rows(columns)) {
      const [key, , label] = cells;
      const [bins, distinct] = [cells[1], cells[3]].map((cell) => {
        if (/\.\d{3}/.test(cell)) throw table.fault(line, `Write ${cell} with no thousands separator.`);
        return readCount(table, line, cell);
      });
      mentions.set(key, bins);
      patients.set(currentKey(key), Math.max(distinct, patients.get(currentKey(key)) ?? 0));
      if (label) labels.set(currentKey(key), unguarded(label));
    }
    checkWhole(table, mentions.size, manifest.concepts);
    const vocabulary = { keys: [...mentions.keys()], counts: Float64Array.from(mentions.values()) };
    const twins = mentions.size - new Set(vocabulary.keys.map(currentKey)).size;
    if (twins > 0) {
      this.services.log.warn(
        message`${basename(folder)} has ${total(twins, 'concept')} under two keys, as CPT4:99213 and HCPCS:99213 are one. Their counts are added, and the pair of the two keys is left out, since no concept pairs with itself.`,
      );
    }
    return { folder, manifest, vocabulary, labels, patients };
  }

  private async merge(column: 'bins' | 'patients'): Promise<Graph> {
    const parts = (await this.sites()).map((site) => ({
      graph: () => this.readPairs(site, column),
      weight: 1,
    }));
    return mergeGraphs(parts, this.services);
  }

  /** Each pair's patients at all the sites together, which balancing must not change. */
  readonly patientsPerPair = once(async () => {
    let sum: Graph | undefined;
    for (const site of await this.sites()) {
      const graph = await this.readPairs(site, 'patients');
      const parts = (sum ? [sum, graph] : [graph]).map((graph) => ({ graph, weight: 1 }));
      sum = await combineGraphs(parts, this.services);
    }
    return sum!;
  });

  private async readPairs({ folder, manifest, vocabulary }: Site, column: string): Promise<Graph> {
    const names = ['a', 'b', column];
    const table = await this.services.tables.open(join(folder, countsFiles.pairs), { expect: names });
    const columns = names.map((name) => table.column(name));
    const edges = await surveyEdges([{ table, columns }], this.services);
    checkWhole(table, edges.file.pairs, manifest.pairs);
    const listed = indexKeys(vocabulary.keys);
    const unlisted = edges.nodes.find(({ name }) => !listed.has(name));
    if (unlisted)
      throw new InputError(`${table.path} holds ${unlisted.name}, which ${countsFiles.concepts} lacks.`);
    const current = { ...vocabulary, keys: vocabulary.keys.map(currentKey) };
    return loadEdges(edges, current, listed, this.services);
  }
}

function checkWhole(table: Table, rows: number, stated: number): void {
  if (rows === stated) return;
  throw new InputError(
    `${table.path} has ${countOf(rows, 'row')}, but ${countsFiles.manifest} says ${formatCount(stated)}. ` +
      `If it was cut short, ask for it again; if rows were removed on purpose, correct ${countsFiles.manifest}.`,
  );
}
