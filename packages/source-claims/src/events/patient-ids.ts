import { InputError } from '@medvec/sdk';
import { formatCount } from '@medvec/sdk/unstable';
import { CellSql } from '../rows/cell-sql.js';
import { nameOf, type Engine } from '../engines/engine.js';
import type { CheckedRows } from '../rows/check-rows.js';
import { skips } from '../rows/terms.js';

/** Two tables are of the same people if they share this much of the smaller one's ids. */
const leastShared = 0.05;
/** Smaller tables may well be of different people, unless only one of them has numbers for ids. */
const fewestToJudge = { alike: 100, unlike: 11 };
/** So many ids in two spellings are no accident, whatever else is shared. */
const respelt = { fewest: 11, leastShare: 0.01 };

interface Ids {
  part: number;
  patients: number;
  numbers: number;
  example: string;
}

/** SQL for the ids of all patients, with repeats, and with those who have no event. */
export async function patientsIn(tables: CheckedRows[]): Promise<string> {
  const selects = [];
  for (const { staged } of tables) {
    selects.push(
      `SELECT patient FROM ${await staged.ids()} WHERE patient IS NOT NULL AND skipped IS DISTINCT FROM '${skips.filtered}'`,
    );
  }
  return selects.join(' UNION ALL ');
}

/** Refuses tables that seem to number their patients differently: the codes of one would never meet the other's. */
export async function requireSamePatients(engine: Engine, tables: CheckedRows[]): Promise<void> {
  const files = tables.flatMap(({ inputs }) => inputs.files);
  if (files.length === 1 && !files[0].file) return;
  const names = tables.map(({ table }) => nameOf(table));
  const rows: string[] = [];
  for (const [part, { staged }] of tables.entries())
    rows.push(`SELECT ${part} AS part, file, patient FROM ${await staged.ids()} WHERE patient IS NOT NULL`);
  const ids = await engine.keep(rows.map((select) => `SELECT DISTINCT part, patient FROM (${select})`));
  const sizes = await engine.query<Ids>(`
    SELECT part, count(*) AS patients, count(try_cast(patient AS BIGINT)) AS numbers, min(patient) AS example
    FROM ${ids} GROUP BY 1 ORDER BY 1`);
  const groups = await groupBySharedIds(engine, ids, sizes);
  const size = (part: number) => sizes.find((ids) => ids.part === part)!.patients;
  const refuse = (finding: string) =>
    new InputError(
      `${finding} Export the ids alike, as text. If they are different people, set \`differentPatients: true\`.`,
      { option: ['tables'] },
    );

  for (const { a, b, n, one, other } of await findRespelt(engine, ids, rows)) {
    const share = n / Math.min(size(a), size(b));
    const isApart = groups.get(a) !== groups.get(b);
    if (isApart ? share < leastShared : n < respelt.fewest || share < respelt.leastShare) continue;
    const where = a === b ? `The files of ${names[a]}` : `${names[a]} and ${names[b]}`;
    throw refuse(
      `${where} seem to spell the same patients' ids in two ways, such as "${one}" and "${other}".`,
    );
  }
  for (const a of sizes) {
    for (const b of sizes.filter(({ part }) => groups.get(part) !== groups.get(a.part))) {
      const areUnlike =
        [a, b].some((ids) => ids.numbers === 0) && [a, b].some((ids) => ids.numbers === ids.patients);
      if (Math.min(a.patients, b.patients) < fewestToJudge[areUnlike ? 'unlike' : 'alike']) continue;
      const describe = ({ part, patients, example }: Ids) =>
        `${names[part]} (${formatCount(patients)} ids, such as "${example}")`;
      throw refuse(`${describe(a)} and ${describe(b)} have next to no patient in common.`);
    }
  }
}

/** A number for each table, the same for those that share their patients, even by way of a third. */
async function groupBySharedIds(engine: Engine, ids: string, sizes: Ids[]): Promise<Map<number, number>> {
  const groups = new Map(sizes.map(({ part }) => [part, part]));
  const patients = new Map(sizes.map(({ part, patients }) => [part, patients]));
  for (const { a, b, n } of await engine.query<Record<'a' | 'b' | 'n', number>>(`
    SELECT x.part AS a, y.part AS b, count(*) AS n
    FROM ${ids} AS x JOIN ${ids} AS y ON x.patient = y.patient AND x.part < y.part GROUP BY 1, 2`)) {
    if (n < leastShared * Math.min(patients.get(a)!, patients.get(b)!)) continue;
    const [from, to] = [groups.get(a)!, groups.get(b)!];
    for (const [part, group] of groups) if (group === from) groups.set(part, to);
  }
  return groups;
}

/** For each pair of tables, the ids that have two spellings. A file that holds both shows that they are two people. */
function findRespelt(engine: Engine, ids: string, rows: string[]) {
  const bare = new CellSql(engine).bareId('patient');
  return engine.query<{ a: number; b: number; n: number; one: string; other: string }>(`
    WITH pairs AS (
      SELECT min(patient) AS one, max(patient) AS other FROM (SELECT DISTINCT patient FROM ${ids})
      GROUP BY ${bare} HAVING count(*) > 1
    ), sides AS (
      SELECT one, other, part, file, min(patient) AS low, max(patient) AS high
      FROM (SELECT one, other, one AS patient FROM pairs UNION ALL SELECT one, other, other FROM pairs)
        JOIN (${rows.join(' UNION ALL ')}) USING (patient)
      GROUP BY 1, 2, 3, 4
    ), apart AS (
      SELECT one, other, min(CASE WHEN low = one THEN part END) AS a, min(CASE WHEN low = other THEN part END) AS b
      FROM sides GROUP BY 1, 2 HAVING count(CASE WHEN low <> high THEN 1 END) = 0
    )
    SELECT a, b, count(*) AS n, min(one) AS one, min_by(other, one) AS other FROM apart GROUP BY 1, 2 ORDER BY 1, 2`);
}
