import type { ChosenSeeds } from './choose-seeds.js';
import { selectionOf, type Selection } from './selection.js';

/** A row of a list. A program may make its own, of which only `key` is needed. */
export interface ListRow {
  key: string;
  label?: string | null;
  similarity?: number;
  /** False for a proposal, which nobody has accepted yet. */
  seed?: boolean;
  reason?: string;
  patients?: number | null;
  adds?: number;
}

/** How a list came about. Its rows do not show the codes that are too rare to list, nor those that were rejected. */
export interface Origin extends ChosenSeeds {
  accepted: ReadonlySet<string>;
  labels: ReadonlyMap<string, string>;
  /** Whether `k` asked for the proposals. Otherwise they are only there to be reviewed. */
  keepsProposals: boolean;
}

const origins = new WeakMap<ListRow, Origin>();

/** It is kept by row, so that it outlasts a program's filtering, sorting and joining of lists. */
export function noteOrigin(rows: readonly ListRow[], origin: Origin): void {
  for (const row of rows) origins.set(row, origin);
}

/** The origin of these rows, in which a seed that has been taken out of them counts as rejected. */
export function originOf(rows: readonly ListRow[]): Omit<Origin, 'keepsProposals'> {
  const all = [...new Set(rows.flatMap((row) => origins.get(row) ?? []))];
  const listed = new Set(rows.map(({ key }) => key));
  const seeds = all.flatMap((origin) => [...origin.seeds]);
  const avoided = [...all.flatMap((origin) => [...origin.avoided]), ...seeds.map(([key]) => key)];
  return {
    seeds: new Map(seeds.filter(([key]) => listed.has(key))),
    avoided: new Set(avoided.filter((key) => !listed.has(key))),
    included: all.flatMap(({ included }) => included),
    excluded: all.flatMap(({ excluded }) => excluded),
    accepted: new Set(all.flatMap(({ accepted }) => [...accepted])),
    labels: new Map(all.flatMap(({ labels }) => [...labels])),
  };
}

/** The rows that go into a finished list: no proposal that nobody has reviewed or asked for. */
export function finalRows<Row extends ListRow>(rows: readonly Row[]): Row[] {
  return rows.filter((row) => row.seed !== false || origins.get(row)?.keepsProposals);
}

export function finalSelection(rows: readonly ListRow[]): Selection {
  const final = finalRows(rows);
  return { ...selectionOf(originOf(final)), codes: final.map(({ key }) => key) };
}
