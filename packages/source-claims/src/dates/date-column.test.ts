import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { claimsOf, long } from '../claims.fixtures.js';
import { readDates } from './date-column.js';
import { binning, plainInterval } from './interval.js';

const read = (texts, format?) =>
  readDates(new Map(texts.map((text) => [text, 1])), { where: 'e.csv, column day', option: [], format });
const dayOf = (iso) => Date.parse(iso) / 86_400_000;

const months = 'January February March April May June July August September October November December'.split(
  ' ',
);
const two = (number) => String(number).padStart(2, '0');
const forms = {
  iso: (y, m, d) => `${y}-${two(m)}-${two(d)}`,
  digits: (y, m, d) => `${y}${two(m)}${two(d)}`,
  float: (y, m, d) => `${y}${two(m)}${two(d)}.0`,
  slashes: (y, m, d) => `${y}/${m}/${d}`,
  american: (y, m, d) => `${m}/${d}/${y}`,
  british: (y, m, d) => `${two(d)}/${two(m)}/${y}`,
  german: (y, m, d) => `${d}.${m}.${y}`,
  sas: (y, m, d) => `${two(d)}${months[m - 1].slice(0, 3).toUpperCase()}${y}`,
  oracle: (y, m, d) => `${two(d)}-${months[m - 1].slice(0, 3)}-${y}`,
  words: (y, m, d) => `${months[m - 1]} ${d}, ${y}`,
  zoned: (y, m, d) => ` ${y}-${two(m)}-${two(d)}-05:00`,
};

test.each(Object.entries(forms))('any day in the %s form is read as that day', (_, write) => {
  const days = fc.array(fc.integer({ min: dayOf('1900-01-01'), max: dayOf('2210-12-31') }), { maxLength: 5 });
  fc.assert(
    fc.property(days, (drawn) => {
      // The 31st shows which field is the day.
      const all = [...drawn, dayOf('2008-01-31')];
      const texts = all.map((day) => {
        const date = new Date(day * 86_400_000);
        return write(date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate());
      });
      const found = read(texts);
      expect(texts.map((text) => found.get(text))).toEqual(all);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test('dates that all read both ways ask for dateFormat, which settles them', () => {
  expect(() => read(['03/04/2008', '05/05/2008'])).toThrow(/column day: .*"03\/04\/2008".*dateFormat/);
  expect(read(['03/04/2008'], 'DD/MM/YYYY').get('03/04/2008')).toBe(dayOf('2008-04-03'));
  expect(read(['03/04/2008'], '%m/%d/%Y').get('03/04/2008')).toBe(dayOf('2008-03-04'));
});

test('dates in both orders are refused', () => {
  expect(() => read(['31/01/2008', '1/31/2008'])).toThrow(/more than one order/);
});

test('day numbers need their origin', () => {
  expect(() => read(['17562'])).toThrow(/days since/);
  expect(read(['17562'], 'days since 1960-01-01').get('17562')).toBe(dayOf('2008-01-31'));
  expect(read(['39478.98'], 'days since 1899-12-30').get('39478.98')).toBe(dayOf('2008-01-31'));
});

test('a day that does not exist is not rolled over, and a placeholder is no day', () => {
  const good = [1, 2, 3, 4, 5, 6, 7, 8].map((day) => `2008-01-0${day}`);
  expect([...read([...good, '2009-02-29', '9999-12-31']).keys()]).toEqual(good);
});

test.each([
  ['1 month', '2008-01-31', 38 * 12],
  ['4 months', '1970-05-01', 1],
  ['4 months', '1969-12-31', -1],
  ['7 days', '1970-01-07', 0],
  ['1 week', '1970-01-08', 1],
  ['1 year', '1969-01-01', -1],
])('%s puts %s in interval %i', (interval, day, number) => {
  expect(binning(interval)(dayOf(day))).toBe(number);
});

test('an interval has one spelling', () => {
  expect(['2 weeks', '1 year', '1 months', 'all'].map(plainInterval)).toEqual([
    '14 days',
    '12 months',
    '1 month',
    'all',
  ]);
});

test('a year of two digits is never in the future, unless dateFormat says so', () => {
  const days = read(['31JAN68', '31JAN40', '31JAN08']);
  expect([...days.values()]).toEqual(['1968-01-31', '1940-01-31', '2008-01-31'].map(dayOf));
  vi.useFakeTimers({ now: Date.UTC(2026, 0), toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  expect(() => read(['31JAN35'])).toThrow(/would be in 2035/);
  expect(read(['31JAN35'], 'DDMMMYY').get('31JAN35')).toBe(dayOf('2035-01-31'));
});

test('each file must show the order of its own dates', async () => {
  const events = async (second, more = {}) => {
    const files = { 'e1.csv': ['id,day,code', '1,1/31/2008,a'], 'e2.csv': ['id,day,code', ...second] };
    return (await claimsOf(files, { tables: [long('X', { path: 'e?.csv', ...more })] })).events();
  };
  const [doubtful, plain] = ['1,03/04/2008,b', '1,03/24/2008,c'];
  await expect(events([doubtful])).rejects.toThrow(/e2.csv, column day: .*"03\/04\/2008".*dateFormat/);
  await expect(events([doubtful], { sql: 'FROM data' })).rejects.toThrow(/dateFormat/);
  expect(await events([doubtful, plain])).toContain('1 2008-03-04 X:b');
  expect(await events([doubtful], { dateFormat: 'MM/DD/YYYY' })).toContain('1 2008-03-04 X:b');
  expect(await events(['1,05/05/2008,b'])).toContain('1 2008-05-05 X:b');
});
