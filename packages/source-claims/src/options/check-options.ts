import { conceptKey, type Fault, type OptionPath } from '@medvec/sdk';
import { canonicalSystem, categoryOf, knownSystems } from '@medvec/sdk/codes';
import { checkSystemRule, checkUntil, listOf, patternFault } from '@medvec/sdk/unstable';
import { notAFormat, readerFor } from '../dates/date-column.js';
import { defaultInterval, intervalPattern, isCalendarInterval } from '../dates/interval.js';
import type { ClaimsOptions, RecodingOptions, SystemOptions, TableOptions } from './options.js';

type Complain = (isFault: unknown, option: OptionPath, message: string) => void;

/** What `medvec init` writes where only the user can know. */
export const undecided = 'CHOOSE';

/** The faults that the schema cannot state. */
export function checkOptions(options: ClaimsOptions): Fault[] {
  const faults: Fault[] = [];
  const below =
    (...path: OptionPath): Complain =>
    (isFault, option, message) => {
      if (isFault) faults.push({ option: [...path, ...option], message });
    };
  checkSource(options, below());
  options.tables?.forEach((table, index) => {
    checkTable(table, options, below('tables', index));
    table.codes.forEach(({ system }, entry) =>
      checkSystem(system, below('tables', index, 'codes', entry, 'system')),
    );
  });
  options.labels?.forEach((labels, index) => {
    const complain = below('labels', index);
    checkSystem(labels.system, below('labels', index, 'system'));
    checkJoin(labels, complain);
    complain(labels.join && !labels.patient, ['join'], 'Among `labels`, `join` needs `patient`.');
    complain(labels.join && !labels.join.path, ['join'], 'Give `path`: labels are read on this machine.');
  });
  options.people?.forEach(({ start, end, dateFormat }, index) => {
    const complain = below('people', index);
    complain(!start !== !end, [], 'A period of enrolment needs both `start` and `end`.');
    complain(dateFormat && !readerFor(dateFormat), ['dateFormat'], notAFormat(dateFormat));
  });
  options.recode?.forEach((step, index) => checkRecoding(step, below('recode', index)));
  return faults;
}

function checkSource(
  { layout, path, include, drugsBy, tables, interval, until, engine }: ClaimsOptions,
  complain: Complain,
): void {
  complain(!layout && !tables, [], 'Give `tables`, or a `layout` and its `path`.');
  complain(layout && !path, ['layout'], 'A layout needs `path`, the folder of its files.');
  complain(path && !layout, ['path'], '`path` goes with `layout`. Each of `tables` has its own.');
  complain(drugsBy && !layout?.startsWith('mimic'), ['drugsBy'], '`drugsBy` goes with the layouts of MIMIC.');
  complain(include && !layout, ['include'], '`include` goes with `layout`.');
  complain(
    interval !== undefined && !intervalPattern.test(interval),
    ['interval'],
    `"${interval}" is not an interval. Write it as "7 days", "2 weeks", "1 month", "1 year", all or encounter.`,
  );
  if (tables && !layout && interval !== undefined) {
    const byEncounter = tables.some(({ bag }) => bag);
    complain(
      byEncounter && interval !== 'encounter',
      ['interval'],
      '`interval` and `bag` both say what makes a bag. Remove one of them.',
    );
    complain(
      !byEncounter && isCalendarInterval(interval) && !tables.some(({ date }) => date),
      ['interval'],
      `Bags of ${interval} need dates, and no table has \`date\`. Name the column, or set \`interval: all\`.`,
    );
  }
  for (const { message } of checkUntil(until)) complain(true, ['until'], message);
  complain(
    until !== undefined && tables?.some(({ date }) => !date),
    ['until'],
    '`until` needs the day of every event, and a table has no `date`.',
  );
  for (const key of ['master', 'home', 'arguments', 'timeout'] as const) {
    complain(engine?.use === 'duckdb' && engine[key], ['engine', key], `\`${key}\` is for Spark only.`);
  }
}

function checkTable(table: TableOptions, source: ClaimsOptions, complain: Complain): void {
  const { join, sql, date, dateFormat } = table;
  const onSpark = source.engine?.use === 'spark';
  for (const [location, at] of [
    [table, []],
    [join, ['join']],
    [table.visit, ['visit']],
  ] as const) {
    if (!location) continue;
    complain(
      !location.path === !location.table,
      at,
      onSpark ? 'Give either `path` or `table`.' : 'Give `path`.',
    );
    complain(
      location.part && typeof location.path !== 'string',
      [...at, 'part'],
      '`part` needs one `path`, the folder of the layout.',
    );
    complain(
      location.table && !onSpark,
      [...at, 'table'],
      'A catalogue table needs `engine: { use: spark }`.',
    );
  }
  complain(
    sql && onSpark,
    ['sql'],
    "`sql` runs on DuckDB only. Make it a view in Spark's catalogue, and name that in `table`.",
  );
  checkJoin(table, complain);
  complain(
    table.patient === undecided,
    ['patient'],
    'Replace CHOOSE with the column that identifies the patient.',
  );
  table.codes.forEach(({ columns }, entry) =>
    complain(
      columns === undecided,
      ['codes', entry, 'columns'],
      'Replace CHOOSE with the columns that hold codes.',
    ),
  );
  complain(table.knownAt && !date, ['knownAt'], '`knownAt` needs `date`.');
  complain(table.timeOfDay && !date, ['timeOfDay'], '`timeOfDay` needs `date`.');
  complain(table.visit && (!date || sql), ['visit'], '`visit` needs `date`, and does not go with `sql`.');
  complain(dateFormat && !date, ['dateFormat'], '`dateFormat` needs `date`.');
  complain(dateFormat && !readerFor(dateFormat), ['dateFormat'], notAFormat(dateFormat));
  table.where?.forEach((filter, index) => {
    complain(
      (filter.is ?? filter.not ?? filter.unlike) === undefined,
      ['where', index],
      'Give `is`, `not` or `unlike`.',
    );
    for (const pattern of listOf(filter.unlike)) {
      complain(patternFault(pattern), ['where', index, 'unlike'], patternFault(pattern)!);
      complain(
        /\(\?<?[=!]|\\[1-9]/.test(pattern),
        ['where', index, 'unlike'],
        'This pattern runs in SQL, which cannot look ahead, behind or back.',
      );
    }
  });

  complain(
    table.bag && source.layout && source.interval !== 'encounter',
    ['bag'],
    'Beside a layout, `bag` needs `interval: encounter`.',
  );
  const tables = source.tables!;
  const byEncounter = source.interval === 'encounter' || tables.some(({ bag }) => bag);
  complain(
    byEncounter && !table.bag,
    [],
    'This source is grouped by encounter, so each of its tables needs `bag`.',
  );
  complain(
    !byEncounter &&
      !date &&
      isCalendarInterval(source.interval ?? defaultInterval) &&
      (source.layout || tables.some(({ date }) => date)),
    [],
    'This table has no `date` and others have. Give it one, or set `interval: all`.',
  );
}

function checkJoin({ join, sql }: Pick<TableOptions, 'join' | 'sql'>, complain: Complain): void {
  if (!join) return;
  complain(!sql && Object.keys(join.on ?? {}).length === 0, ['join'], 'Give `on`, the columns that match.');
  for (const key of ['on', 'optional'] as const)
    complain(
      sql && join[key],
      ['join', key],
      'With `sql`, the query does the joining: it reads this table as `joined`.',
    );
}

function checkSystem(system: SystemOptions, complain: Complain): void {
  complain(
    system === undecided,
    [],
    'Replace CHOOSE with the code system: a known one, or a name of your own.',
  );
  for (const { option, message } of checkSystemRule(system)) complain(true, option, message);
}

function checkRecoding(step: RecodingOptions, complain: Complain): void {
  const ways = [step.path, step.gems, step.category].filter((way) => way !== undefined);
  if (ways.length !== 1) return complain(true, [], 'Give one of `path`, `gems` and `category`.');
  for (const side of ['from', 'to'] as const) {
    complain(step.category && step[side], [side], `\`category\` takes no \`${side}\`.`);
    complain(step.gems && !step[side]?.system, [], `Give \`${side}\`, with its \`system\`.`);
    if (step[side]?.system)
      checkSystem(step[side].system, (isFault, option, message) =>
        complain(isFault, [side, 'system', ...option], message),
      );
    complain(step.gems && step[side]?.column, [side, 'column'], 'A GEM maps its first column to its second.');
  }
  complain(step.chooseBy && step.category, ['chooseBy'], '`chooseBy` goes with a GEM.');
  complain(step.level && !step.path, ['level'], '`level` goes with `path`.');
  const divisible = knownSystems.filter((system) => categoryOf(conceptKey(system, '')) !== undefined);
  for (const system of listOf(step.category)) {
    complain(
      !divisible.includes(canonicalSystem(system)),
      ['category'],
      `${system} has no categories. These have: ${divisible.join(', ')}.`,
    );
  }
}
