import { join, resolve } from 'node:path';
import { formatCount } from '@medvec/core';
import { runEntrant, type Entrant, type Figures, type Outcome } from './entrant.js';

export interface Settings {
  threads: number;
  rounds?: number;
  only?: string;
}

export interface Contest {
  /** 3 by default. `--rounds` overrides it. */
  rounds?: number;
  /** Scores what an entrant's last run left behind. It is not timed. */
  quality?: (entrant: Entrant) => Figures | Promise<Figures>;
}

/** The median of each of an entrant's figures, and its shortest and longest time. */
export interface Standing {
  name: string;
  medians: Outcome;
  range: [number, number];
}

/** What a benchmark's default export is given. Tables go to standard output, progress to standard error. */
export class Bench {
  readonly threads: number;

  /** @param folder Empty at the start, and removed at the end. */
  constructor(
    readonly folder: string,
    private readonly settings: Settings,
  ) {
    this.threads = settings.threads;
  }

  /** A path inside the folder of public data sets. */
  data(...parts: string[]): string {
    const folder = process.env.MEDVEC_DATA;
    if (!folder)
      throw new Error('Set MEDVEC_DATA to the folder of public data sets (see docs/public-data.md).');
    return join(resolve(folder), ...parts);
  }

  /** False if `--only` leaves this title out. */
  wants(title: string): boolean {
    return title.includes(this.settings.only ?? '');
  }

  /** For a job so long that it runs only if `--only` names it. */
  asksFor(title: string): boolean {
    return Boolean(this.settings.only) && this.wants(title);
  }

  /** Runs the entrants in turn, round after round, so that a slow spell falls on all alike. */
  async race(entrants: Entrant[], contest: Contest = {}): Promise<Standing[]> {
    const rounds = this.settings.rounds ?? contest.rounds ?? 3;
    const runs = entrants.map((): Outcome[] => []);
    const qualities: Figures[] = [];
    for (let round = 1; round <= rounds; round++) {
      for (const [index, entrant] of entrants.entries()) {
        const outcome = await runEntrant(entrant, this.folder, this.threads);
        console.error(`  ${entrant.name}, round ${round} of ${rounds}: ${formatFigure(outcome.seconds)} s`);
        runs[index].push(outcome);
        if (round === rounds && contest.quality) qualities[index] = await contest.quality(entrant);
      }
    }
    return runs.map((outcomes, index) => {
      const across = (figure: string) => outcomes.map((outcome) => outcome[figure]);
      const medians = Object.keys(outcomes[0]).map((figure) => [figure, median(across(figure))] as const);
      return {
        name: entrants[index].name,
        medians: { ...outcomes[0], ...Object.fromEntries(medians), ...qualities[index] },
        range: [Math.min(...across('seconds')), Math.max(...across('seconds'))],
      };
    });
  }

  /** Races the entrants and prints the usual table, with times as multiples of the first entrant's. */
  async compare(title: string, entrants: Entrant[], contest?: Contest): Promise<Standing[]> {
    if (!this.wants(title)) return [];
    const standings = await this.race(entrants, contest);
    this.table(
      title,
      standings.map(({ name, range, medians: { seconds, cpuSeconds, peakBytes, ...figures } }) => ({
        '': name,
        Seconds: seconds,
        Range: range.map(formatFigure).join('–'),
        'Relative time': `${(seconds / standings[0].medians.seconds).toFixed(2)}×`,
        'CPU seconds': cpuSeconds,
        'Peak MB': Math.round(peakBytes / 2 ** 20),
        ...figures,
      })),
    );
    return standings;
  }

  /** Prints a Markdown table with a column for each key. */
  table(title: string, rows: Record<string, string | number>[]): void {
    const columns = [...new Set(rows.flatMap((row) => Object.keys(row)))];
    const cell = (value: string | number = '') => (typeof value === 'number' ? formatFigure(value) : value);
    const lines = [
      columns,
      columns.map(() => '---'),
      ...rows.map((row) => columns.map((key) => cell(row[key]))),
    ];
    console.log(`### ${title}\n\n${lines.map((cells) => `| ${cells.join(' | ')} |\n`).join('')}`);
  }
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Whole numbers in full, and others to three figures. */
function formatFigure(value: number): string {
  return Number.isInteger(value) || Math.abs(value) >= 100
    ? formatCount(Math.round(value))
    : value.toPrecision(3);
}
