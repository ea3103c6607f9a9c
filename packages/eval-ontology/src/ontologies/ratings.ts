import { compareText } from '@medvec/core';
import {
  chooseColumns,
  onlyFile,
  openPlainTable,
  parseCell,
  readFilledRows,
  type ReadingServices,
} from '@medvec/vectors';
import { readPairKeys } from './pairs.js';

export interface RatingFile {
  ratings: string;
  columns?: string[];
  system?: string | string[];
}

export interface RatedPair {
  a: string;
  b: string;
  rating: number;
}

const umnsrsColumns = ['CUI1', 'CUI2', 'Mean'];

/** The rated pairs, in an order that the file's rows cannot change. */
export async function readRatings(spec: RatingFile, { tables, log }: ReadingServices): Promise<RatedPair[]> {
  const path = onlyFile(spec.ratings, ['ratings']);
  const [firstSystem] = [spec.system].flat();
  const table = await openPlainTable(
    path,
    { columns: spec.columns, system: firstSystem },
    tables,
    umnsrsColumns,
  );
  const isUmnsrs = umnsrsColumns.every((name) => table.find(name).length > 0);
  const named = spec.columns ?? (isUmnsrs ? umnsrsColumns : undefined);
  const columns = chooseColumns(table, ['first concept', 'second', 'rating'], named);
  const rows = await readFilledRows(table, columns, log, ({ cells, line }) => {
    if (!Number.isFinite(parseCell(cells[2])))
      throw table.fault(line, `The rating "${cells[2]}" is not a number.`);
  });
  return readPairKeys(table, columns, rows, spec.system ?? (isUmnsrs ? 'CUI' : undefined), log)
    .flatMap((pair, row) => (pair ? { a: pair[0], b: pair[1], rating: parseCell(rows[row][2]) } : []))
    .sort((x, y) => compareText(x.a, y.a) || compareText(x.b, y.b) || x.rating - y.rating);
}
