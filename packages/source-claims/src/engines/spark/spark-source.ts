import type { Counting, Graph, Recounting } from '@medvec/sdk';
import { buildGraph } from '@medvec/sdk/graphs';
import { once, remember } from '@medvec/sdk/unstable';
import { ClaimsSource } from '../../claims-source.js';
import { patientsIn } from '../../events/patient-ids.js';
import type { TableOptions } from '../../options/options.js';
import { selectConcepts } from '../../bags/vocabulary.js';
import { countPairs, fetchPairs, type Pairs } from './count-pairs.js';
import { prepareLaunch } from './launch.js';
import { recountPairs } from './recount-pairs.js';
import { SparkSession } from './session.js';
import { SparkEngine } from './spark-engine.js';
import { SparkStore, type SparkRows } from './spark-store.js';

const defaultTimeout = 300;

/** Whether some rows come from where no `path` shows. */
export function namesCatalogue(tables: TableOptions[]): boolean {
  return tables.some(({ table, join }) => table ?? join?.table);
}

/** Claims read and counted on Spark. Bags stay on the cluster, so it offers a graph and no corpus. */
export class SparkSource extends ClaimsSource<SparkRows> {
  protected readonly engine: SparkEngine = new SparkEngine(
    async (sql) => (await (this.session ??= this.start())).run(sql),
    this.services.tables,
  );
  protected readonly store = new SparkStore(this.engine, this.split);
  private readonly counted = new Map<string, Promise<Pairs>>();
  private session: Promise<SparkSession> | undefined;

  graph(counting: Counting): Promise<Graph> {
    return this.recount(counting, { passes: 0, frequencyExponent: 0 });
  }

  async recount(counting: Counting, recounting: Recounting): Promise<Graph> {
    await this.requirePairs();
    const { engine, services } = this;
    const { name, selection } = await this.bags();
    const { per, balanced = false, minPairPatients = 1 } = counting;
    const counted = remember(this.counted, `${per} ${balanced} ${minPairPatients}`, () =>
      countPairs(engine, name, counting),
    );
    const pairs = await recountPairs(engine, name, await counted, recounting);
    return buildGraph(selection.vocabulary, fetchPairs(engine, pairs), services);
  }

  async close(): Promise<void> {
    await (await this.session?.catch(() => undefined))?.close();
  }

  protected readonly countPatients = once(async () => {
    const { tables } = await this.read();
    const all = `(SELECT DISTINCT patient FROM (${await patientsIn(tables.map(({ rows }) => rows))}))`;
    const held = await this.split.heldOut(this.engine, all);
    const [{ named, heldOut }] = await this.engine.query<{ named: number; heldOut: number }>(`
      SELECT count(*) AS named, ${held ? `count(held) AS heldOut FROM ${all} LEFT JOIN ${held} ON held = patient` : `0 AS heldOut FROM ${all}`}`);
    return { read: named, heldOut };
  });

  private async start(): Promise<SparkSession> {
    const { options } = this;
    const { scratch, signal, progress } = this.services;
    const launch = await prepareLaunch(options.engine!, namesCatalogue(options.tables!));
    progress('Starting Spark', 0);
    return new SparkSession(launch, {
      scratch,
      signal,
      progress,
      timeout: options.engine!.timeout ?? defaultTimeout,
    });
  }

  protected readonly bags = once(async () => {
    const { engine } = this;
    const events = await this.read();
    const { tables, keys } = events;
    const training = `SELECT patient, bin, value AS concept FROM (${await this.store.select(tables, 'INTEGER')}) WHERE learnt`;
    const mentions = await engine.keep([
      `SELECT DISTINCT patient, bin, concept FROM (SELECT * FROM (${training}) DISTRIBUTE BY patient)`,
    ]);
    const tally = { mentions: new Float64Array(keys.length), patients: new Float64Array(keys.length) };
    for (const row of await engine.query<Record<'concept' | 'mentions' | 'patients', number>>(
      `SELECT concept, count(*) AS mentions, count(DISTINCT patient) AS patients FROM ${mentions} GROUP BY concept`,
    )) {
      tally.mentions[row.concept] = row.mentions;
      tally.patients[row.concept] = row.patients;
    }

    const selection = selectConcepts(events, tally, this.options.minPatients, this.services.log);
    const kept = [...selection.ids.entries()].filter(([, id]) => id >= 0);
    const ids = await engine.load({ concept: 'INTEGER', id: 'INTEGER' }, kept);
    const name = await engine.keep([
      `SELECT patient, bin, collect_list(id) AS ids FROM ${mentions} JOIN ${ids} USING (concept) GROUP BY patient, bin`,
    ]);
    const sizes = await engine.query<{ size: number; bags: number }>(
      `SELECT size(ids) AS size, count(*) AS bags FROM ${name} GROUP BY 1`,
    );
    const [{ patients, withEvents }] = await engine.query<{ patients: number; withEvents: number }>(
      `SELECT (SELECT count(DISTINCT patient) FROM ${name}) AS patients, count(DISTINCT patient) AS withEvents FROM ${mentions}`,
    );
    return {
      name,
      patients,
      withEvents,
      selection,
      sizes: new Map(sizes.map(({ size, bags }) => [size, bags])),
    };
  });
}
