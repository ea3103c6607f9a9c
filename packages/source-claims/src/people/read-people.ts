import { InputError, message, total, type Log, type Person } from '@medvec/sdk';
import { isMissing } from '@medvec/sdk/codes';
import { isoDay } from '@medvec/sdk/patients';
import type { DuckDbEngine } from '../engines/duckdb/duckdb-engine.js';
import { nameOf } from '../engines/engine.js';
import type { PeopleOptions } from '../options/options.js';
import { readPeopleTable, roles, type PeopleTable } from './people-table.js';

const sexes: [RegExp, Person['sex']][] = [
  [/^(f|female|woman)$/i, 'female'],
  [/^(m|male|man)$/i, 'male'],
  [/^(o|x|other)$/i, 'other'],
  [/^(u|unk|unknown)$/i, undefined],
];

/** What one row says. A row with `enrolment` and no period says that the patient was not enrolled. */
type Said = Omit<Person, 'patient'> & { table: number };

type Row = [patient: string, table: number, ...texts: (string | null)[]];

export interface PeopleReading {
  engine: DuckDbEngine;
  log: Log;
  /** The last day in the records. A period that has not ended is known to last only so long. */
  lastDay: number;
}

/** Reads the tables, and gives a function that goes through their patients. */
export async function readPeople(options: PeopleOptions[], { engine, log, lastDay }: PeopleReading) {
  const tables: PeopleTable[] = [];
  for (const [index, table] of options.entries())
    tables.push(await readPeopleTable(engine, table, ['people', index], log));
  const columns = roles.map((role) => `"${role}"`).join(', ');
  const selects = tables.map(({ select }, index) => `SELECT patient, ${index}, ${columns} FROM (${select})`);

  function read([, table, sex, birth, death, start, end]: Row): Said {
    const { days } = tables[table];
    const [born, first, last] = [days.birth?.get(birth!), days.start?.get(start!), days.end?.get(end!)];
    const period = { first: first ?? NaN, last: last === Infinity ? lastDay : (last ?? NaN) };
    return {
      table,
      sex: sexOf(sex, options[table], table),
      birthYear: born === undefined ? undefined : Number(isoDay(born).slice(0, 4)),
      deathDay: days.death?.get(death!),
      enrolment: start === null ? undefined : period.first <= period.last ? [period] : [],
    };
  }

  let hasWarned = false;
  return async function* people(): AsyncGenerator<Person> {
    let disputed = 0;
    for await (const rows of byPatient(
      engine.tables.stream<Row>(`${selects.join(' UNION ')} ORDER BY ALL`),
    )) {
      const { person, isDisputed } = settle(rows.map(read));
      if (isDisputed) disputed++;
      if (Object.keys(person).length > 0) yield { patient: rows[0][0], ...person };
    }
    if (disputed > 0 && !hasWarned)
      log.warn(
        message`The rows of ${total(disputed, 'patient')} disagree on sex or year of birth, which is left out.`,
      );
    hasWarned = true;
  };
}

async function* byPatient(batches: AsyncIterable<Row[]>): AsyncGenerator<Row[]> {
  let own: Row[] = [];
  for await (const batch of batches) {
    for (const row of batch) {
      if (own.length > 0 && own[0][0] !== row[0]) {
        yield own;
        own = [];
      }
      own.push(row);
    }
  }
  if (own.length > 0) yield own;
}

/** Of the tables that give a sex, birth or death, the first is believed. Periods of enrolment add up. */
function settle(rows: Said[]) {
  const valuesOf = <Key extends 'sex' | 'birthYear' | 'deathDay'>(key: Key) => {
    const saying = rows.filter((row) => row[key] !== undefined);
    return [...new Set(saying.filter(({ table }) => table === saying[0].table).map((row) => row[key]))];
  };
  const [sex, birthYear, deaths] = [valuesOf('sex'), valuesOf('birthYear'), valuesOf('deathDay')];
  const person: Omit<Person, 'patient'> = {
    ...(birthYear.length === 1 && { birthYear: birthYear[0] }),
    ...(sex.length === 1 && { sex: sex[0] }),
    ...(rows.some((row) => row.enrolment) && { enrolment: rows.flatMap((row) => row.enrolment ?? []) }),
    ...(deaths.length > 0 && { deathDay: Math.min(...(deaths as number[])) }),
  };
  return { person, isDisputed: sex.length > 1 || birthYear.length > 1 };
}

function sexOf(text: string | null, table: PeopleOptions, index: number): Person['sex'] {
  const fitting = sexes.find(([spelling]) => spelling.test(text ?? ''));
  if (fitting || isMissing(text)) return fitting?.[1];
  throw new InputError(
    `${nameOf(table)} has the sex "${text}". Write F, M, other or unknown, or turn its values into those with \`sql\`.`,
    { option: ['people', index, 'sex'] },
  );
}
