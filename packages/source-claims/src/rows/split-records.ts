import type { Services } from '@medvec/sdk';
import type { ReadRecords } from '@medvec/sdk/unstable';
import { DuckDbEngine } from '../engines/duckdb/duckdb-engine.js';
import { Split } from '../events/split.js';
import { Attrition } from './attrition.js';
import { readRows } from './read-rows.js';

type Cells = [patient: string, day: number | null, heldOut: boolean, learnt: boolean, ...(string | null)[]];

/** The service `records`, by which any source reads ids, dates and hold-outs as this one does. */
export function recordsReader(services: Pick<Services, 'tables' | 'log' | 'seed'>): ReadRecords {
  return async ({ holdOut, until, ...table }) => {
    const { tables, log } = services;
    const [engine, attrition] = [new DuckDbEngine(tables), new Attrition(log)];
    const read = await readRows({ ...table, codes: [] }, [], { engine, tables, attrition });
    attrition.finishTable();

    const split = new Split({ holdOut, until }, services);
    const patients = `SELECT patient FROM (${read.select([])})`;
    await split.requireListedPatients(engine, () => Promise.resolve(patients));
    const held = await split.heldOut(engine, `(${patients})`);
    const mark = await split.marking(engine, `(${patients})`);
    const names = Object.keys(table.cells ?? {});
    const columns = names.map((_, index) => `x${index}`);
    const fields = ['patient', 'day', held ? `patient IN (FROM ${held})` : 'false', 'learnt', ...columns];
    const sorted = `SELECT ${table.date ? 'DISTINCT' : ''} ${fields.join(', ')} FROM (${mark(read.select(columns))}) ORDER BY ALL`;

    async function* rows() {
      for await (const batch of tables.stream<Cells>(sorted)) {
        yield batch.map(([patient, day, heldOut, learnt, ...cells]) => ({
          patient,
          day,
          heldOut,
          learnt,
          cells: Object.fromEntries(names.map((name, index) => [name, cells[index] || null])),
        }));
      }
    }
    const { tables: counted, dates } = attrition.finish((system) => system);
    return { rows: rows(), report: { tables: counted, ...(dates && { dates }) } };
  };
}
