import { InputError, type OptionPath } from '@medvec/sdk';
import { formatCount } from '@medvec/sdk/unstable';
import { nameOf, type Engine, type Location } from '../engines/engine.js';

/** The distinct values of a table are read in memory. Real columns stay far below these. */
const mostDistinct = { dates: 1_000_000, codes: 2_000_000 };
/** More than this are counted before they are fetched. */
const fetchedUncounted = 200_000;

export async function distinctValues<Row>(
  engine: Engine,
  { table, option }: { table: Location; option: OptionPath },
  what: keyof typeof mostDistinct,
  select: string,
): Promise<Row[]> {
  const limit = mostDistinct[what];
  const fetch = (most: number) => engine.query<Row>(`${select} ORDER BY 1, 2 LIMIT ${most}`);
  const rows = await fetch(fetchedUncounted);
  if (rows.length < fetchedUncounted) return rows;
  const [{ n }] = await engine.query<{ n: number }>(`SELECT count(*) AS n FROM (${select})`);
  if (n <= limit) return fetch(limit);
  throw new InputError(
    `${nameOf(table)} has more than the limit of ${formatCount(limit)} different ${what}. Are the right columns named?`,
    { option: [...option, what === 'dates' ? 'date' : 'codes'] },
  );
}
