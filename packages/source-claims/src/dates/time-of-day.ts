import type { Engine } from '../engines/engine.js';
import { CellSql } from '../rows/cell-sql.js';

/** A time in a zone other than UTC does not fit, since the time that it is compared with may be in another. */
const clock =
  '\\d[ T:,]+(\\d\\d?):(\\d\\d)(?::(\\d\\d)(?:\\.\\d+)?)? ?([AP]M)? ?(?:Z|UTC|[+-]00(?::?00)?)?\\s*$';

/** SQL for the seconds after midnight in the first filled date. Midnight stands for a time not recorded, and is NULL. */
export function timeOfDay(engine: Engine, values: string[]): string {
  if (values.length === 1) return secondsIn(engine, values[0]);
  const sql = new CellSql(engine);
  const cases = values.map((value) => `WHEN NOT ${sql.isMissing(value)} THEN ${secondsIn(engine, value)}`);
  return `CASE ${cases.join(' ')} END`;
}

function secondsIn(engine: Engine, value: string): string {
  const part = (group: number) => `regexp_extract(upper(${value}), ${engine.text(clock)}, ${group})`;
  const whole = (text: string) => `try_cast(${text} AS INTEGER)`;
  const seconds = (h: string, m: string, s: string) => `3600 * (${h}) + 60 * ${m} + ${s}`;
  const hour = whole(part(1));
  const anyForm = seconds(
    `CASE ${part(4)} WHEN 'AM' THEN ${hour} % 12 WHEN 'PM' THEN ${hour} % 12 + 12 ELSE ${hour} END`,
    whole(part(2)),
    `coalesce(${whole(part(3))}, 0)`,
  );
  const at = (place: number) => whole(`substr(${value}, ${place}, 2)`);
  return `nullif(CASE WHEN length(${value}) <= 10 THEN NULL
    WHEN ${value} LIKE '____-__-_____:__:__' THEN ${seconds(at(12), at(15), at(18))} ELSE ${anyForm} END, 0)`;
}
