import { countOf, formatCount, formatShare, sumOf, type DataReport, type SourceSummary } from '@medvec/core';

export interface DataTable {
  header: string[];
  rows: string[][];
}

/** `155 patients, 240 bags, 654 concepts, 2,112 mentions`. */
export function describeSummary({ patients, bags, concepts, mentions }: SourceSummary): string {
  return Object.entries({ patient: patients, bag: bags, concept: concepts, mention: mentions })
    .flatMap(([noun, count]) => (count === null ? [] : countOf(count, noun)))
    .join(', ');
}

export function describeBags({ mean, median, largest, single }: NonNullable<DataReport['bagSizes']>): string {
  return (
    `Bags hold ${mean.toFixed(1)} concepts on average (median ${median}, largest ${formatCount(largest)}). ` +
    `Bags of one concept, which teach nothing: ${formatCount(single)}.`
  );
}

/** What a source read and left out, as the terminal and the report both show it. */
export function tabulateData({ tables, systems, rare = [] }: DataReport): DataTable[] {
  return [
    {
      header: ['table', 'rows', 'left out'],
      rows: tables.map(({ path, rows, leftOut }) => [path, formatCount(rows), listReasons(leftOut)]),
    },
    {
      header: ['system', 'codes', 'well formed', 'left out'],
      rows: systems.map(({ system, codes, leftOut }) => {
        const bad = sumOf(Object.values(leftOut));
        return [
          system,
          formatCount(codes),
          codes > 0 ? formatShare(1 - bad / codes) : '',
          listReasons(leftOut),
        ];
      }),
    },
    {
      header: ['below minPatients', 'concepts', 'mentions', 'share of mentions'],
      rows: rare.map(({ system, concepts, mentions, shareOfMentions }) => [
        system,
        formatCount(concepts),
        formatCount(mentions),
        formatShare(shareOfMentions),
      ]),
    },
  ].filter(({ rows }) => rows.length > 0);
}

/** `no date: 12; no patient: 3`. */
function listReasons(leftOut: Record<string, number>): string {
  const reasons = Object.entries(leftOut).filter(([, count]) => count > 0);
  return reasons.map(([reason, count]) => `${reason}: ${formatCount(count)}`).join('; ') || 'none';
}
