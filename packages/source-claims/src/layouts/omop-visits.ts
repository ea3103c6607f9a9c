import type { OptionPath } from '@medvec/sdk';
import { Header } from '@medvec/sdk/tables';
import { listOf } from '@medvec/sdk/unstable';
import type { Engine, Relation } from '../engines/engine.js';
import type { RowsOptions } from '../options/options.js';
import { CellSql } from '../rows/cell-sql.js';

const range = (first: number, last: number) => Array.from({ length: last - first + 1 }, (_, i) => first + i);

/** The concepts, by the column that holds them, of records that are coded once a visit is over. */
const codedAfterwards: Record<string, number[]> = {
  '*_type_concept_id': [
    // Claim and its discharge record; dental claim; the EHR's billing record, discharge record and discharge summary.
    ...[32810, 32812, 32816, 32821, 32823, 32824],
    // Facility claims; hospital cost and inpatient claims; outpatient claims; professional claims.
    ...[...range(32844, 32846), ...range(32852, 32855), ...range(32859, 32861), ...range(32871, 32873)],
    // The provider's financial system; an algorithm on claims; vision claim.
    ...[32875, 32881, 32886],
    // Before 2020: each position in the header and details of inpatient, outpatient and carrier claims.
    ...[...range(38000183, 38000244), ...range(38000248, 38000274)],
    ...[...range(44818709, 44818713), ...range(45756835, 45756907)],
    // Before 2020: billing diagnosis; cost record; inferred from a claim; primary and secondary codes.
    ...[32019, 257, 32468, ...range(44786627, 44786631)],
  ],
  // Discharge diagnosis, primary and secondary; before 2020, final diagnosis.
  condition_status_concept_id: [32896, 32903, 32909, 4230359],
};

const [visitId, visitEnd] = ['visit_occurrence_id', 'visit_end_date'];

/** Gives a table's files one more column, its visit's end in the rows that were coded afterwards, as its `knownAt`. */
export async function knownAtVisitEnd(
  engine: Engine,
  table: RowsOptions,
  files: Relation[],
  option: OptionPath,
): Promise<{ table: RowsOptions; files: Relation[] }> {
  const sql = new CellSql(engine);
  const at = [...option, 'visit'];
  const cell = (file: Relation, name: string) => file.cell(file.header.column(name, at));
  const visits = await engine.keep(
    (await engine.open(table.visit!, [visitId, visitEnd], at)).map(
      (file) =>
        `SELECT ${sql.filled(sql.id(cell(file, visitId)))} AS visit_key, ${cell(file, visitEnd)} AS visit_end FROM ${file.from}`,
    ),
  );
  const ends = `(SELECT visit_key, max(visit_end) AS visit_end FROM ${visits} GROUP BY 1) AS visit_ends`;
  const withEnd = (file: Relation): Relation => {
    const tests = Object.entries(codedAfterwards).flatMap(([pattern, ids]) =>
      file.header.find(pattern).map((column) => sql.isAmong(sql.id(file.cell(column)), ids.map(String))),
    );
    const end = `CASE WHEN ${tests.join(' OR ') || 'false'} THEN visit_end END`;
    // Spark cannot tell a row's file once it is joined to another's.
    const own = file.file ? `(SELECT *, ${file.file} AS own_file FROM ${file.from})` : file.from;
    return {
      ...file,
      file: file.file && 'own_file',
      header: new Header(file.header.path, [...new Set([...file.header.columns, visitEnd])]),
      from: `${own} LEFT JOIN ${ends} ON ${sql.id(cell(file, visitId))} = visit_key`,
      cell: (column) => (column === visitEnd ? end : file.cell(column)),
    };
  };
  return {
    table: { ...table, knownAt: [visitEnd, ...listOf(table.knownAt ?? table.date)] },
    files: files.map(withEnd),
  };
}
