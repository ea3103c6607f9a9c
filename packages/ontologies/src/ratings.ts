import { compareText } from '@medvec/core';
import { onlyFile } from '@medvec/tables';
import type { FileOf } from './options.js';
import { bothCodes, chooseColumns, openPlainTable, readKeyedRows } from './plain-table.js';
import type { ReadingServices } from './services.js';

export type RatingFile = FileOf<'ratings'>;

export interface RatedPair {
  a: string;
  b: string;
  rating: number;
}

const umnsrsColumns = ['CUI1', 'CUI2', 'Mean'];

/** The rated pairs, in an order that the file's rows cannot change. */
export async function readRatings(spec: RatingFile, { tables, log }: ReadingServices): Promise<RatedPair[]> {
  const path = onlyFile(spec.ratings, ['ratings']);
  const table = await openPlainTable(path, spec, tables, umnsrsColumns);
  const headed = [umnsrsColumns, ['a', 'b', 'rating']].find((names) =>
    names.every((name) => table.find(name).length > 0),
  );
  const columns = chooseColumns(table, ['first concept', 'second', 'rating'], {
    ...spec,
    columns: spec.columns ?? headed,
  });
  const codes = bothCodes(columns, spec.system ?? (headed === umnsrsColumns ? 'CUI' : undefined));
  const ratingIn = (cell: string) => Number(cell.replace(',', '.'));
  const rows = await readKeyedRows(table, { codes, filled: [columns[2]] }, log, ({ cells, line }) => {
    if (!Number.isFinite(ratingIn(cells[2])))
      throw table.fault(line, `The rating "${cells[2]}" is not a number.`);
  });
  return rows
    .map(([a, b, rating]) => ({ a, b, rating: ratingIn(rating) }))
    .sort((x, y) => compareText(x.a, y.a) || compareText(x.b, y.b) || x.rating - y.rating);
}
