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
    .flatMap(([noun, count]) =>
      count === null ? [] : noun === 'concept' ? gate.formatCount(count, noun) : gate.format(count, noun),
    )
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

/** From the patients whom the tables name to those whom the source has, if they differ. */
function followPatients({ read, leftOut }: NonNullable<DataReport['patients']>, gate: Gate): string[][] {
  const losses = Object.entries(leftOut).filter(([, count]) => count > 0);
  if (losses.length === 0) return [];
  return [
    ['in the tables', gate.format(read)],
    ...losses.map(([reason, count]) => [`left out, with ${reason}`, gate.format(count)]),
    ['kept', gate.format(read - sumOf(Object.values(leftOut)))],
  ];
}

/** What a source read and left out, as the terminal and the report both show it. */
export function tabulateData({ tables, patients, systems, rare = [] }: DataReport, gate: Gate): DataTable[] {
  // The share of the exact totals would give them away.
  const share = (part: number, whole: number) => {
    const [some, all] = [gate.total(part), gate.total(whole)];
    const isKnown = typeof some === 'number' && typeof all === 'number' && all > 0;
    return isKnown && typeof gate.total(whole - part) === 'number' ? formatShare(some / all) : '';
  };
  const reasonsOf = (leftOut: Record<string, number>) =>
    Object.entries(leftOut).flatMap(([reason, count]) =>
      count > 0 ? `${reason}: ${gate.format(count)}` : [],
    );
  const tooRare = (name: string) =>
    rare
      .filter(({ system, concepts }) => system === name && concepts > 0)
      .map(({ system, concepts, mentions, shareOfMentions }) => {
        const part = share(mentions, Math.round(mentions / shareOfMentions));
        const what = gate.formatCount(concepts, system === 'words' ? 'word' : 'concept');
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
    { header: ['patients', 'number'], rows: patients ? followPatients(patients, gate) : [] },
    {
      header: ['system', 'codes', 'well formed', 'left out'],
      rows: [
        ...systems.map(({ system, codes, leftOut }) => {
          const wellFormed = codes - sumOf(Object.values(leftOut));
          return [
            system,
            gate.format(codes),
            share(wellFormed, codes),
            list([...reasonsOf(leftOut), ...tooRare(system)]),
          ];
        }),
        ...recoded.map((system) => [system, '', '', list(tooRare(system))]),
      ],
    },
  ].filter(({ rows }) => rows.length > 0);
}
