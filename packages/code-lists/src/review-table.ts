import { CodeIndex, systemOf, type CodePattern } from '@medvec/codes';
import { compareText, Gate } from '@medvec/core';
import { originOf, type ListRow } from './list-origin.js';
import { writtenCode } from './written-code.js';

type Cell = string | number | boolean | null;

/**
 * The table that a reviewer marks. After the list come its categories, prefixes and ranges, and then all that was
 * avoided or rejected, so that the next round needs no other file.
 */
export function reviewTable(rows: readonly ListRow[], options: { undotted?: boolean }) {
  const { seeds, avoided, included, excluded, accepted, labels } = originOf(rows);
  const listed = new Set(rows.map(({ key }) => key));
  const beyond = (patterns: CodePattern[], keys: ReadonlySet<string>) => [
    ...new Map(
      patterns.flatMap((pattern) => (keys.has(pattern.text) ? [] : [[pattern.text, pattern] as const])),
    ).values(),
  ];
  const refused = beyond(excluded, avoided);
  const index = new CodeIndex([...avoided, ...seeds.keys()]);
  const underRefused = new Set(refused.flatMap((pattern) => index.keysOf(pattern)));

  const hasAdds = rows.some(({ adds }) => adds !== undefined);
  const gate = new Gate();
  const cells = (
    { key, label, similarity, seed = true, reason, patients, adds }: ListRow,
    decision: Cell,
  ): Cell[] => [
    ...[key, systemOf(key), writtenCode(key, options), label ?? null],
    ...[similarity === undefined ? null : Number(similarity.toFixed(6)), seed, reason ?? null],
    typeof patients === 'number' ? gate.count(patients) : null,
    ...(hasAdds ? [adds === undefined ? null : maskedPart(adds, patients!, gate)] : []),
    decision,
  ];
  const rejected = [
    ...refused.map(({ text }) => text),
    ...[...avoided].filter((key) => !underRefused.has(key)),
  ];
  return {
    header: ['concept', 'system', 'code', 'label', 'similarity', 'seed', 'reason', 'patients']
      .concat(hasAdds ? ['adds'] : [])
      .concat('decision'),
    rows: [
      ...rows.map((row) => cells(row, accepted.has(row.key) || underRefused.has(row.key) ? 'accept' : null)),
      ...beyond(included, new Set([...listed, ...avoided])).map(({ text }) =>
        cells({ key: text, reason: 'pattern' }, null),
      ),
      ...rejected
        .sort(compareText)
        .map((key) => cells({ key, label: labels.get(key), seed: false, reason: 'rejected' }, 'reject')),
    ],
  };
}

/** Beside its whole, a part also shows the rest. */
function maskedPart(part: number, whole: number, gate: Gate): Cell {
  const [masked, rest] = [gate.count(part), gate.count(whole - part)];
  return typeof masked === 'number' && typeof rest === 'string' && part > 0 ? `all but ${rest}` : masked;
}
