import { InputError, type OptionPath } from '@medvec/sdk';
import { isoDay } from '@medvec/sdk/patients';
import { formatShare } from '@medvec/sdk/unstable';
import { dayOf, hasShortYear, isInRange, orderOf, possibleOrders, type Order } from './day.js';

/** Past this share of unreadable dates, the fault is in the column and not in stray rows. */
const mostUnreadable = 0.2;

const formats: Record<Order, string> = { mdy: 'MM/DD/YYYY', dmy: 'DD/MM/YYYY', ymd: 'YY/MM/DD' };

export interface DateColumn {
  /** The file and the column, for messages. */
  where: string;
  /** The table in the config. */
  option: OptionPath;
  format?: string;
}

type Reader = (text: string) => number | undefined;

/** The day for each text of a column that can be read, given the number of rows that have each. */
export function readDates(rows: ReadonlyMap<string, number>, column: DateColumn): Map<string, number> {
  const texts = [...rows.keys()].sort();
  const read = column.format === undefined ? inferReader(texts, column) : readerFor(column.format);
  if (!read) throw new InputError(notAFormat(column.format), { option: [...column.option, 'dateFormat'] });
  const days = new Map<string, number>();
  let [all, unreadable] = [0, 0];
  for (const [text, count] of rows) {
    const day = read(text);
    all += count;
    if (day === undefined) unreadable += count;
    else days.set(text, day);
  }
  if (unreadable > mostUnreadable * all) {
    const example = texts.find((text) => !days.has(text));
    throw dateFault(
      column,
      `${formatShare(unreadable / all)} of the dates cannot be read, such as "${example}". ` +
        'Check the column, or say how they are written: dateFormat: DDMMYYYY, YYYY-MM or "days since 1960-01-01".',
    );
  }
  if (column.format === undefined) refuseWrongCentury(days, column);
  return days;
}

/** The clock may refuse a date, but never changes how one is read. Next year allows for what is booked. */
function refuseWrongCentury(days: Map<string, number>, column: DateColumn): void {
  const latest = new Date().getUTCFullYear() + 1;
  for (const [text, day] of days) {
    const year = hasShortYear(text) && Number(isoDay(day).slice(0, 4));
    if (!year || (year <= latest && year > latest - 100)) continue;
    throw dateFault(
      column,
      `"${text}" would be in ${year}. Export years in four digits, or set dateFormat to read it so.`,
    );
  }
}

/**
 * For each date that does not show its order, and each order: whether it could be read so, and whether it would then
 * be another day. There are none unless some date would.
 */
export function otherReadings(days: ReadonlyMap<string, number>) {
  const readings = [...days]
    .filter(([text]) => possibleOrders(text).length > 1)
    .flatMap(([text, day]) =>
      Object.keys(formats).map((order) => {
        const other = dayOf(text, order);
        return { text, order, fits: other !== undefined, differs: other !== undefined && other !== day };
      }),
    );
  return readings.some(({ differs }) => differs) ? readings : [];
}

export function notAFormat(format?: string): string {
  return `"${format}" is not a date format. Write it as DD/MM/YYYY, MMDDYYYY, YYYY-MM or "days since 1960-01-01".`;
}

/** Undefined for a format that means nothing. */
export function readerFor(format: string): Reader | undefined {
  const [, origin] = /^days since (.*)$/.exec(format) ?? [];
  if (origin !== undefined) {
    const start = dayOf(origin, 'ymd');
    if (start === undefined) return undefined;
    return (text) => {
      const day = start + Math.floor(Number(text));
      return /^-?\d{1,6}(\.\d+)?$/.test(text.trim()) && isInRange(day) ? day : undefined;
    };
  }
  const order = orderOf(format);
  return order === undefined ? undefined : readerIn(order);
}

/** A date that shows its own order, such as 2008-01-31 among others, is read whatever the column's order. */
function readerIn(order: Order): Reader {
  return (text) => {
    const [own, ...others] = possibleOrders(text);
    return dayOf(text, order) ?? (others.length === 0 ? dayOf(text, own) : undefined);
  };
}

function inferReader(texts: string[], column: DateColumn): Reader {
  const doubtful = texts.filter((text) => possibleOrders(text).length > 1 && ordersThatFit(text).length > 0);
  const orders = Object.keys(formats).filter((order) =>
    doubtful.every((text) => dayOf(text, order) !== undefined),
  );
  if (orders.length === 0) {
    const example = (order: Order) => doubtful.find((text) => dayOf(text, order) === undefined);
    throw dateFault(
      column,
      `the dates are written in more than one order, as in "${example('dmy')}" and "${example('mdy')}". ` +
        'Give the files of each order a table of their own, or set dateFormat to leave the others out.',
    );
  }
  const ambiguous = doubtful.find((text) => new Set(orders.map((order) => dayOf(text, order))).size > 1);
  if (ambiguous !== undefined) {
    throw dateFault(
      column,
      `every date, such as "${ambiguous}", can be read in more than one way. ` +
        `Set dateFormat to ${orders.map((order) => formats[order]).join(' or ')}.`,
    );
  }
  return (text) => {
    const possible = possibleOrders(text);
    return dayOf(text, possible.length === 1 ? possible[0] : orders[0]);
  };
}

function ordersThatFit(text: string): Order[] {
  return possibleOrders(text).filter((order) => dayOf(text, order) !== undefined);
}

export function dateFault({ where, option }: DateColumn, message: string): InputError {
  return new InputError(`${where}: ${message}`, { option: [...option, 'dateFormat'] });
}
