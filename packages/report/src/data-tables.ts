import { formatShare, sumOf, type DataReport, type Gate, type SourceSummary } from '@medvec/core';

export interface DataTable {
  header: string[];
  rows: string[][];
}

/** `155 patients, 240 bags, 654 concepts, 2,112 mentions`. */
export function describeSummary(
  { patients, bags, concepts, mentions, heldOut }: SourceSummary,
  gate: Gate,
): string {
  const totals = Object.entries({ patient: patients, bag: bags, concept: concepts, mention: mentions })
    .flatMap(([noun, count]) => (count === null ? [] : gate.format(count, noun)))
    .join(', ');
  return heldOut === undefined ? totals : `${totals}; ${gate.format(heldOut, 'more patient')} held out`;
}

/** The largest bag is one patient's. */
export function describeBags(
  { mean, median, largest, single }: NonNullable<DataReport['bagSizes']>,
  gate: Gate,
): string {
  const extreme = gate.passes(1) ? `, largest ${gate.format(largest)}` : '';
  return (
    `Bags hold ${mean.toFixed(1)} concepts on average (median ${median.toFixed(1)}${extreme}). ` +
    `Bags of one concept, which teach nothing: ${gate.format(single)}.`
  );
}

/** What a source read and left out, as the terminal and the report both show it. */
export function tabulateData({ tables, systems, rare = [] }: DataReport, gate: Gate): DataTable[] {
  // A share would give away a total that is masked.
  const share = (value: number, ...totals: number[]) =>
    Number.isFinite(value) && totals.every((total) => gate.total(total) === total) ? formatShare(value) : '';
  const reasonsOf = (leftOut: Record<string, number>) =>
    Object.entries(leftOut).flatMap(([reason, count]) =>
      count > 0 ? `${reason}: ${gate.format(count)}` : [],
    );
  const tooRare = (name: string) =>
    rare
      .filter(({ system, concepts }) => system === name && concepts > 0)
      .map(({ system, concepts, mentions, shareOfMentions }) => {
        const part = share(shareOfMentions, mentions);
        const what = gate.format(concepts, system === 'words' ? 'word' : 'concept');
        return `too rare: ${what} with ${gate.format(mentions, 'mention')}${part && ` (${part})`}`;
      });
  const list = (reasons: string[]) => reasons.join('; ') || 'none';
  // Codes may be read in one system and recoded to another.
  const recoded = [...new Set(rare.map(({ system }) => system))].filter(
    (name) => !systems.some(({ system }) => system === name),
  );
  return [
    {
      header: ['table', 'rows', 'rows left out'],
      rows: tables.map(({ path, rows, leftOut }) => [path, gate.format(rows), list(reasonsOf(leftOut))]),
    },
    {
      header: ['system', 'codes', 'well formed', 'left out'],
      rows: [
        ...systems.map(({ system, codes, leftOut }) => {
          const bad = Object.values(leftOut);
          const wellFormed = codes - sumOf(bad);
          return [
            system,
            gate.format(codes),
            share(wellFormed / codes, wellFormed, ...bad),
            list([...reasonsOf(leftOut), ...tooRare(system)]),
          ];
        }),
        ...recoded.map((system) => [system, '', '', list(tooRare(system))]),
      ],
    },
  ].filter(({ rows }) => rows.length > 0);
}
