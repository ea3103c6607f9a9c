import { InputError, type Graph, type Vocabulary, type Services } from '@medvec/sdk';
import { buildGraph } from '@medvec/sdk/graphs';
import { quoteName, type Row, type Table } from '@medvec/sdk/tables';

/** A table with its columns for two concepts and their count. */
export interface EdgeTable {
  table: Table;
  columns: string[];
}

/** A concept as the edges write it. */
export interface Node {
  name: string;
  /** The cells that hold it. */
  cells: number;
}

/** The ways to write a count, as bits. */
const forms = { whole: 1, grouped: 2, fraction: 4 };

async function edgesOf({ table, columns }: EdgeTable): Promise<string> {
  const [a, b, count] = columns.map(quoteName);
  return `(SELECT coalesce(${a}, '') AS a, coalesce(${b}, '') AS b, ${count} AS written,
             TRY_CAST(${count} AS DOUBLE) AS count FROM ${await table.relation()})`;
}

/** One pass over the edges, which finds their concepts and refuses any row that is not a count. */
export async function surveyEdges(
  edges: EdgeTable,
  { tables }: Services,
): Promise<{ nodes: Node[]; rows: number }> {
  const groups = await tables.query<Node & { faulty: boolean; forms: number }>(`
    SELECT coalesce(a, b) AS name, count(*) AS cells, 
      bool_or(NOT coalesce(count >= 0 AND isfinite(count), false) OR a = '' OR b = '') AS faulty,
      bit_or(CASE WHEN NOT contains(written, '.') THEN ${forms.whole}
        WHEN regexp_full_match(trim(written), '[1-9]\\d{0,2}\\.\\d{3}') THEN ${forms.grouped} ELSE ${forms.fraction} END) AS forms
    FROM ${await edgesOf(edges)} WHERE a <> '' OR b <> '' OR written IS NOT NULL
    GROUP BY GROUPING SETS ((a), (b)) ORDER BY ALL`);
  if (edges.table.ragged.count > 0 || groups.some(({ faulty }) => faulty)) await refuseFaultyRow(edges);
  if (groups.reduce((seen, group) => seen | group.forms, 0) === (forms.whole | forms.grouped)) {
    throw new InputError(
      `${edges.table.path} has counts such as 1.250 among whole numbers. If the point marks thousands, remove it. ` +
        'If it is a decimal point, write every count with one.',
    );
  }
  const nodes = groups.filter(({ name }) => name.trim() !== '');
  return { nodes, rows: nodes.reduce((sum, { cells }) => sum + cells, 0) / 2 };
}

/** SQL cannot tell a row's line, so a fault is looked for again by reading in order. */
async function refuseFaultyRow({ table, columns }: EdgeTable): Promise<void> {
  for await (const rows of table.batches(columns)) {
    for (const { cells, line } of rows) {
      if (cells[0] === '' || cells[1] === '')
        throw table.fault(line, 'This row lacks one of its two concepts.');
      readCount(table, line, cells[2]);
    }
  }
}

export function readCount(table: Table, line: number, cell: string): number {
  const count = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(cell.slice(0, 400)) ? Number(cell) : NaN;
  if (count < 0)
    throw table.fault(line, `The count ${cell} is negative. Give counts, not scores such as PMI.`);
  if (Number.isFinite(count)) return count;
  throw table.fault(
    line,
    `"${cell.slice(0, 40)}" is not a count. Write a plain number, such as 1250 or 0.5.`,
  );
}

/** The graph of surveyed edges. `ids` gives each name's place in the vocabulary; other names are left out. */
export async function loadEdges(
  parts: EdgeTable[],
  vocabulary: Vocabulary,
  ids: ReadonlyMap<string, number>,
  rows: number,
  { tables, scratch, signal, progress }: Services,
): Promise<Graph> {
  // An enum looks names up as rows stream past. Given a join, the planner might hold the whole file instead.
  const names = await tables.load(
    { name: 'VARCHAR', place: 'UINTEGER' },
    [...ids.keys()].map((name, place) => [name, place]),
  );
  const node = tables.uniqueName('node');
  await tables.run(`CREATE TYPE ${node} AS ENUM (SELECT name FROM ${names} ORDER BY place)`);
  // A filter in SQL would look each name up twice, so an unknown name gets the place after the last.
  const unknown = ids.size;
  const placeOf = (column: string) =>
    `coalesce(enum_code(TRY_CAST(${column} AS ${node}))::UINTEGER, ${unknown}::UINTEGER)`;
  const idAt = Uint32Array.from(ids.values());
  async function* batches() {
    let done = 0;
    for (const part of parts) {
      const sql = `SELECT ${placeOf('a')}, ${placeOf('b')}, coalesce(count, 0) FROM ${await edgesOf(part)}`;
      for await (const [a, b, counts] of tables.numbers(sql)) {
        for (let i = 0; i < counts.length; i++) {
          // A concept paired with itself is dropped.
          const isKnown = a[i] !== unknown && b[i] !== unknown;
          a[i] = isKnown ? idAt[a[i]] : 0;
          b[i] = isKnown ? idAt[b[i]] : 0;
        }
        progress('Reading counts', (done += counts.length), rows);
        yield [a, b, counts];
      }
    }
  }
  const conflict = (a: number, b: number) => findConflict(parts, (name) => ids.get(name), a, b);
  return buildGraph(vocabulary, batches(), { scratch, signal, conflict, compact: true });
}

async function findConflict(
  parts: EdgeTable[],
  idOf: (name: string) => number | undefined,
  a: number,
  b: number,
) {
  let first: (Row & { path: string }) | undefined;
  for (const { table, columns } of parts) {
    for await (const rows of table.batches(columns)) {
      for (const { cells, line } of rows) {
        const [x, y] = [idOf(cells[0]), idOf(cells[1])];
        if (!(x === a && y === b) && !(x === b && y === a)) continue;
        first ??= { cells, line, path: table.path };
        if (Number(cells[2]) === Number(first.cells[2])) continue;
        return table.fault(
          line,
          `${cells[0]} and ${cells[1]} have the count ${cells[2]} here, but ${first.cells[2]} at ` +
            `${first.path}:${first.line}. List a pair once, or both ways with one count.`,
        );
      }
    }
  }
}
