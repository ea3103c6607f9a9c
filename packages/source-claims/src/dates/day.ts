import { millisecondsPerDay } from '@medvec/sdk/unstable';

/** The order of a date's fields, such as `dmy`. With no `d`, a date stands for the first of its month. */
export type Order = string;

const months = 'january february march april may june july august september october november december'.split(
  ' ',
);
const weekdayOrOrdinal = /^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|st|nd|rd|th)$/;

/** Years outside this span are placeholders, such as 9999-12-31, or not years at all. */
const years = { first: 1800, last: 2999 };

/** `DD/MM/YYYY`, `%d/%m/%Y` and `dmy` all give `dmy`. */
export function orderOf(format: string): Order | undefined {
  const order = [...new Set(format.toLowerCase().replace('%b', 'm').match(/[dmy]/g))].join('');
  return order.includes('y') && order.includes('m') ? order : undefined;
}

/** The orders in which a date may have been written, when no format is given. */
export function possibleOrders(text: string): Order[] {
  const [first = '', second = '', third = ''] = fieldsOf(text);
  if (/^\d{4}/.test(first)) return ['ymd'];
  if (/^[a-z]/.test(first)) return ['mdy'];
  if (/^[a-z]/.test(second)) return ['dmy'];
  return third.length === 2 ? ['mdy', 'dmy', 'ymd'] : ['mdy', 'dmy'];
}

/** Days from 1970-01-01, if the text is a day of the calendar when read in that order. */
export function dayOf(text: string, order: Order): number | undefined {
  let fields = fieldsOf(text);
  if (fields.length === 1) fields = splitDigits(fields[0], order);
  if (fields.length !== order.length) return undefined;
  const year = yearOf(fields[order.indexOf('y')]);
  const month = monthOf(fields[order.indexOf('m')]);
  const day = order.includes('d') ? Number(fields[order.indexOf('d')]) : 1;
  if (!(year >= years.first && year <= years.last)) return undefined;
  const date = new Date(Date.UTC(year, month - 1, day));
  const exists = date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
  return exists ? date.getTime() / millisecondsPerDay : undefined;
}

export function hasShortYear(text: string): boolean {
  return !/\d{4}/.test(text);
}

/** Whether a day lies in the years that are not placeholders. */
export function isInRange(day: number): boolean {
  const year = new Date(day * millisecondsPerDay).getUTCFullYear();
  return year >= years.first && year <= years.last;
}

function fieldsOf(text: string): string[] {
  const date = text
    .trim()
    .toLowerCase()
    // pandas writes 20080131 as 20080131.0 once the column has an empty cell.
    .replace(/^(\d{6,8})\.0+$/, '$1')
    .replace(/(?<=\d)(?:z|[+-]\d\d:\d\d)$/, '');
  if (/[^\da-z\s/.,-]/.test(date)) return [];
  return (date.match(/\d+|[a-z]+/g) ?? []).filter((field) => !weekdayOrOrdinal.test(field));
}

function splitDigits(digits: string, order: Order): string[] {
  if (digits.length !== 2 * order.length + 2) return [];
  let end = 0;
  return [...order].map((field) => digits.slice(end, (end += field === 'y' ? 4 : 2)));
}

function monthOf(field: string): number {
  return /^[a-z]{3}/.test(field) ? months.findIndex((month) => month.startsWith(field)) + 1 : Number(field);
}

/** The span is fixed, and does not move with today's date: the same file must give the same bags. */
function yearOf(field: string): number {
  const year = Number(field);
  return field.length === 2 ? year + (year < 40 ? 2000 : 1900) : year;
}
