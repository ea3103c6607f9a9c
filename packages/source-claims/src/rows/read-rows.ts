import type { OptionPath } from '@medvec/sdk';
import { binning } from '../dates/interval.js';
import type { Engine } from '../engines/engine.js';
import type { RowsOptions } from '../options/options.js';
import { checkRows, type CheckedRows, type Reading, type StagedTable } from './check-rows.js';
import { skips, type Inputs, type TableTerms } from './terms.js';

const noText = 'CAST(NULL AS STRING)';
const noNumber = 'CAST(NULL AS INTEGER)';

interface SqlTable extends StagedTable {
  /** Has `skipped`, `file`, `date_text` and each term that has a name. */
  name: string;
}

/** One table in an engine, with its patients and days read. */
export interface Rows extends CheckedRows<SqlTable> {
  /** SQL for `patient`, `day`, `known`, `known_time`, `bin` and these staged columns, in the rows that are not left out. */
  select(columns: string[]): string;
}

/** Reads a table's files into the engine, for the only time. The caller finishes the table in `attrition`. */
export async function readRows(
  table: RowsOptions,
  option: OptionPath,
  reading: Reading,
  opened?: Inputs,
): Promise<Rows> {
  const { engine, interval = 'all' } = reading;
  const checked = await checkRows(table, option, reading, (terms) => stage(engine, terms), opened);
  const { staged, days, knownDays } = checked;
  const { timeOfDay, bag } = checked.table;
  let rows = staged.name;
  let [day, known, time, bin] = [noNumber, noNumber, noNumber, '0'];
  if (days) {
    const binOf = binning(interval);
    const binned = [...days].map(([text, day]) => [text, day, binOf(day)]);
    const loaded = await engine.load({ written: 'VARCHAR', day: 'INTEGER', bin: 'INTEGER' }, binned);
    rows += ` JOIN ${loaded} AS dates ON date_text = dates.written`;
    [day, known, time, bin] = ['dates.day', 'dates.day', timeOfDay ? 'date_time' : noNumber, 'dates.bin'];
  }
  if (knownDays) {
    const loaded = await engine.load({ written: 'VARCHAR', day: 'INTEGER' }, [...knownDays]);
    rows += ` LEFT JOIN ${loaded} AS known ON known_text = known.written`;
    // Nothing is known before it happens.
    known = 'CASE WHEN known.day < dates.day THEN dates.day ELSE known.day END';
    if (timeOfDay) {
      time = `CASE WHEN known.day < dates.day OR (known.day = dates.day AND known_time < date_time) THEN date_time
        ELSE known_time END`;
    }
  }
  const first = [
    'patient',
    `${day} AS day`,
    `${known} AS known`,
    `${time} AS known_time`,
    `${bag ? 'encounter' : bin} AS bin`,
  ];
  return {
    ...checked,
    select: (columns) => `SELECT ${[...first, ...columns].join(', ')} FROM ${rows} WHERE skipped IS NULL`,
  };
}

async function stage(engine: Engine, { files }: TableTerms): Promise<SqlTable> {
  const name = await engine.keep(files.map(selectRows));
  const select = (sql: string) => Promise.resolve(`(SELECT ${sql} FROM ${name})`);
  return {
    name,
    ids: () => select('file, patient, skipped'),
    datesByFile: (term) => select(`file, ${term} AS written`),
    tally: (term) => select(`skipped, ${term} AS written, 1 AS weight`),
  };
}

function selectRows(file: TableTerms['files'][number]): string {
  const terms = file.terms.map((term) => ({
    ...term,
    cells: term.columns.map((column) => (column ? file.columns.select(column, term.tidy) : noText)),
  }));
  const reasons = Object.values(skips).flatMap((skip) => {
    const tests = terms.flatMap(({ tests, cells }) =>
      tests.flatMap(([own, test]) => (own === skip ? `(${test(cells)})` : [])),
    );
    return tests.length > 0
      ? `WHEN ${tests.join(skip === skips.noCode ? ' AND ' : ' OR ')} THEN '${skip}'`
      : [];
  });
  const values = terms.flatMap(({ name, value, cells }) => (value ? `${value(cells)} AS ${name}` : []));
  if (!terms.some(({ name }) => name === 'date_text')) values.push(`${noText} AS date_text`);
  return `SELECT CASE ${reasons.join(' ')} END AS skipped, file, ${values.join(', ')} FROM ${file.from()}`;
}
