import type { Tables } from '@medvec/sdk';
import { quoteName, quoteText, type Value } from '@medvec/sdk/tables';
import { entriesOf, valuesIn } from './fhir-files.js';
import { peopleColumns, peopleTables, personRow } from './fhir-people.js';
import { rowColumns, rowsOf } from './fhir-rows.js';
import type { Layout } from '../layout.js';

/** `month` and `year` are `date`, and the first day of a date that gives only so much. */
const columns = {
  patient: 'patient',
  encounter: 'encounter',
  date: 'date',
  month: `regexp_replace(date, '^\\d{4}-\\d\\d$', '\\0-01')`,
  year: `CASE length(date) WHEN 4 THEN date || '-01-01' WHEN 7 THEN date || '-01' ELSE date END`,
  // What is dated to a month or a year is surely known only at its end.
  known: `coalesce(CASE length(known) WHEN 4 THEN known || '-12-31'
    WHEN 7 THEN last_day(try_cast(known || '-01' AS DATE))::VARCHAR END, known)`,
  status: 'status',
  category: 'category',
  interpretation: 'interpretation',
  system: 'system',
  code: 'code',
  display: 'display',
};

/** One pass over the files, since a Bundle holds a part of every table. */
export const flatten: NonNullable<Layout['flatten']> = async (found, tables, marking) => {
  const persons: Value[][] = [];
  async function* rows() {
    let number = 0;
    for (const file of new Set([...found.values()].flat())) {
      for await (const [value, place] of valuesIn(file)) {
        for (const entry of entriesOf(value, place)) {
          const person = personRow(entry);
          if (person) persons.push(person);
          else yield* rowsOf(entry, number++);
        }
      }
    }
  }
  const codings = await keep(tables, await tables.load(rowColumns, rows()), withReferences);
  const mark = await marking(codings);
  const dayOf = (date: string) => `try_cast(substr(${date}, 1, 10) AS DATE) - DATE '1970-01-01'`;
  const known = `if(known IS NULL, NULL, greatest(${dayOf(columns.known)}, ${dayOf(columns.year)}))`;
  const events = await keep(tables, codings, (rows) =>
    inOneSystem(rows, `(FROM (${mark(`SELECT * REPLACE (${known} AS known) FROM ${rows}`)}) WHERE learnt)`),
  );
  const cells = Object.entries(columns).map(([name, value]) => `${value} AS ${name}`);
  const people = await tables.load(peopleColumns, persons.splice(0));
  return (type) => {
    const isOfPeople = peopleTables.some(({ name }) => name === type);
    const select = isOfPeople ? `FROM ${people}` : `SELECT ${cells.join(', ')} FROM ${events}`;
    return {
      columns: Object.keys(isOfPeople ? peopleColumns : columns),
      from: `(${select} WHERE type = ${quoteText(type)})`,
      cell: quoteName,
    };
  };
};

async function keep(tables: Tables, rows: string, select: (rows: string) => string): Promise<string> {
  const name = tables.uniqueName('resources');
  await tables.run(`CREATE TABLE ${name} AS ${select(rows)}`);
  await tables.run(`DROP TABLE ${rows}`);
  return name;
}

/** Follows the references to Encounters and Medications in other files. */
function withReferences(rows: string): string {
  const coding = ['system', 'preference', 'code', 'display'];
  return `
    SELECT own.* REPLACE (
      coalesce(own.date, visit.date, own.fallback) AS date, coalesce(own.known, visit.known, own.fallback) AS known,
      ${coding.map((name) => `coalesce(own.${name}, drug.${name}) AS ${name}`).join(', ')})
    FROM (FROM ${rows} WHERE kind IS NOT NULL) AS own
    LEFT JOIN (
      SELECT encounter, min(date) AS date, max(known) AS known FROM ${rows} WHERE type = 'Encounter' GROUP BY 1
    ) AS visit ON visit.encounter = if(own.type = 'Condition', own.encounter, NULL)
    LEFT JOIN (
      SELECT DISTINCT medication, ${coding.join(', ')} FROM ${rows} WHERE type = 'Medication'
    ) AS drug ON drug.medication = own.medication`;
}

/**
 * A resource's codings are translations of each other, so it keeps those of one system: the one that most resources
 * of its kind have. But a code that some resource has alone comes first, or its concept would be split in two.
 * Only the rows that training sees, `learnt`, have a say.
 */
function inOneSystem(rows: string, learnt: string): string {
  return `
    WITH known AS NOT MATERIALIZED (FROM ${learnt} WHERE preference IS NOT NULL),
    alone AS (
      SELECT DISTINCT kind, system, code, true AS alone FROM known
      WHERE resource IN (SELECT resource FROM known GROUP BY 1 HAVING min(system) = max(system))
    ), coverage AS (SELECT kind, system, count(DISTINCT resource) AS resources FROM ${learnt} GROUP BY ALL)
    SELECT * FROM ${rows} LEFT JOIN alone USING (kind, system, code) LEFT JOIN coverage USING (kind, system)
    QUALIFY system IS NOT DISTINCT FROM first_value(system) OVER (
      PARTITION BY resource ORDER BY preference IS NULL, alone IS NULL, resources DESC NULLS LAST, preference, system)`;
}
