import type { Tables } from '@medvec/sdk';
import { quoteName, quoteText } from '@medvec/sdk/tables';
import { roles, type Role } from '../people/people-table.js';
import { tableWith, type Found, type LayoutPeople } from './layout.js';

/** A column as it stands, or SQL over some columns. */
type Source = string | { from: string[]; sql: (...columns: string[]) => string };

/** A layout's table of people, with those of its facts that the files have the columns for. An export may drop any. */
export async function peopleIn(
  found: Found,
  tables: Tables,
  { name, patient, ...sources }: { name: string; patient: string } & Partial<Record<Role, Source>>,
): Promise<LayoutPeople[]> {
  const table = await tableWith(found, tables, name, patient);
  if (!table) return [];
  const columnsOf = (source: Source) => (typeof source === 'string' ? [source] : source.from);
  const isThere = (role: Role) =>
    sources[role] && columnsOf(sources[role]).every((column) => table.find(column).length > 0);
  const hasPeriods = isThere('start') && isThere('end');
  const there = roles.filter((role) => (role === 'start' || role === 'end' ? hasPeriods : isThere(role)));
  if (there.length === 0) return [];
  const quoted = (column: string) => quoteName(table.column(column));
  const cells = there.map((role) => {
    const source = sources[role]!;
    return `${typeof source === 'string' ? quoted(source) : source.sql(...source.from.map(quoted))} AS "${role}"`;
  });
  const sql = `SELECT ${quoted(patient)} AS patient, ${cells.join(', ')} FROM data`;
  return [{ name, patient: 'patient', ...Object.fromEntries(there.map((role) => [role, role])), sql }];
}

/** SQL for a number, which pandas may have written as `1.0`. */
export const whole = (column: string) => `try_cast(${column} AS INTEGER)`;

/** A column whose numbers stand for sexes. Any other number is no sex. */
export function codedSex(column: string, sexes: Record<number, string>): Source {
  const cases = Object.entries(sexes).map(([code, sex]) => `WHEN ${code} THEN ${quoteText(sex)}`);
  return { from: [column], sql: (code) => `CASE ${whole(code)} ${cases.join(' ')} END` };
}
