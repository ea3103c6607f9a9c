// What recoding by a GEM makes of real diagnoses, and how well a code list is carried from ICD-9 to ICD-10.

import { bareCode, canonicalKey } from '@medvec/codes';
import { remember } from '@medvec/core';
import { openLabels, readGem, type ReadingServices } from '@medvec/ontologies';
import { createTables } from '@medvec/tables';
import { carryList, type CarriedCode } from 'medvec';
import type { Bench } from '../harness/index.js';

export default async function (bench: Bench) {
  const tables = createTables({
    scratch: bench.folder,
    threads: bench.threads,
    signal: new AbortController().signal,
  });
  const services = {
    tables,
    log: { info() {}, detail() {}, warn: (text: unknown) => console.error(String(text)) },
  };
  try {
    if (bench.wants('Recoding')) await recoding(bench, services);
    if (bench.wants('Charlson')) await charlson(bench, services);
  } finally {
    await tables.close();
  }
}

/** The cells of the columns whose names fit, a row at a time. */
async function cellsOf({ tables }: ReadingServices, path: string, columns: RegExp): Promise<string[][]> {
  const table = await tables.open(path);
  const rows = [];
  for await (const { cells } of table.rows(table.columns.filter((name) => columns.test(name))))
    rows.push(cells);
  return rows;
}

/** Mentions of each key, the commonest first. */
async function mentionsOf(
  services: ReadingServices,
  path: string,
  columns: RegExp,
  system: string,
): Promise<[string, number][]> {
  const cells = new Map<string, number>();
  for (const cell of (await cellsOf(services, path, columns)).flat())
    cells.set(cell, (cells.get(cell) ?? 0) + 1);
  const mentions = new Map<string, number>();
  for (const [cell, count] of cells) {
    const key = canonicalKey(cell, system);
    if (key) mentions.set(key, (mentions.get(key) ?? 0) + count);
  }
  return [...mentions].sort((a, b) => b[1] - a[1]);
}

const sum = (mentions: [string, number][]) => mentions.reduce((total, [, count]) => total + count, 0);

async function recoding(bench: Bench, services: ReadingServices) {
  const mentions = await mentionsOf(
    services,
    bench.data('events', 'nhds-2010', 'nhds2010.csv.gz'),
    /^dx\d/,
    'ICD9CM',
  );
  const keys = mentions.map(([key]) => key);
  const file = {
    path: bench.data('ontologies', 'gems', '2018_I9gem.txt'),
    from: { system: 'ICD9CM' },
    to: { system: 'ICD10CM' },
  };
  const books = [
    { path: bench.data('ontologies', 'choi-2016', 'CMS32_DESC_LONG_DX.txt'), system: 'ICD9CM' },
    { path: bench.data('ontologies', 'icd10cm', 'icd10cm_order_2026.txt.gz'), system: 'ICD10CM' },
  ];
  const [plain, named] = [
    await readGem(file, { keys }, [], services),
    await readGem(file, { keys, labels: await openLabels(books, services) }, [], services),
  ];
  const row = (title: string, own: typeof mentions, { readings }: typeof plain) => {
    const share = (...ways: unknown[]) =>
      `${((100 * sum(own.filter(([key]) => ways.includes(readings!.get(key))))) / sum(own)).toFixed(1)}%`;
    return {
      '': title,
      Mentions: sum(own),
      Exactly: share('only', 'chosen'),
      'To an ancestor': share('ancestor'),
      'Kept by the rule': share('kept'),
      'No target in the GEM': share(undefined),
    };
  };
  bench.table('Recoding the diagnoses of NHDS', [
    row('The 300 commonest', mentions.slice(0, 300), plain),
    row('All', mentions, plain),
    row('All, with names', mentions, named),
  ]);
}

async function charlson(bench: Bench, services: ReadingServices) {
  const mentions = await mentionsOf(
    services,
    bench.data('events', 'namcs-2016-2018', 'visits.csv.gz'),
    /^DIAG\d/,
    'ICD10CM',
  );
  const conditions = await cellsOf(
    services,
    bench.data('ontologies', 'charlson', 'CHARLSON_QUAN.csv'),
    /^(category|icd)/,
  );
  const gems = ['2018_I9gem.txt', '2018_I10gem.txt'].map((name) => bench.data('ontologies', 'gems', name));
  const lists: Record<string, (row: CarriedCode) => boolean> = {
    'The forward GEM alone': ({ link }) => link === 'both' || link === 'forward',
    Confirmed: ({ seed }) => seed,
    'The whole draft': () => true,
  };
  const undotted = (key: string) => bareCode(key).replace('.', '');

  const tallies = new Map<string, { right: number; selected: number; his: number }>();
  const rows = [];
  for (const [condition, nine, ten] of conditions.filter(([name]) => name !== 'Age')) {
    const carried = await carryList({
      seeds: nine.split('|').map((start) => `ICD9CM:${start}*`),
      gems,
      to: 'ICD10CM',
    });
    const isHis = ([key]: [string, number]) =>
      ten.split('|').some((start) => undotted(key).startsWith(start));
    const his = sum(mentions.filter(isHis));
    const figures = Object.entries(lists).map(([name, has]) => {
      // NAMCS cuts its codes to four characters, so the list is cut likewise.
      const starts = [...new Set(carried.filter(has).map(({ key }) => undotted(key).slice(0, 4)))];
      const selected = mentions.filter(([key]) => starts.some((start) => undotted(key).startsWith(start)));
      const own = { right: sum(selected.filter(isHis)), selected: sum(selected), his };
      const all = remember(tallies, name, () => ({ right: 0, selected: 0, his: 0 }));
      for (const part of ['right', 'selected', 'his'] as const) all[part] += own[part];
      return [name, scores(own)] as const;
    });
    const forReview = carried.filter(({ seed }) => !seed).length;
    rows.push({
      '': condition,
      Mentions: his,
      ...Object.fromEntries(figures),
      Rows: carried.length,
      'For review': forReview,
    });
  }
  const totals = Object.fromEntries([...tallies].map(([name, tally]) => [name, scores(tally)]));
  bench.table("Quan's Charlson lists on NAMCS 2016–2018: recall / precision", [
    ...rows,
    { '': 'All', Mentions: tallies.get('Confirmed')!.his, ...totals },
  ]);
}

function scores({ right, selected, his }: { right: number; selected: number; his: number }): string {
  return [his, selected].map((whole) => (whole === 0 ? '–' : (right / whole).toFixed(3))).join(' / ');
}
