import type { ExpandedConcept, ListTotals } from '@medvec/code-lists';
import { systemOf } from '@medvec/codes';
import { countOf, formatCount, formatShare, remember } from '@medvec/core';
import { formatTable } from './text.js';

/** The seeds, and then the proposals of each code system. */
export function formatCodeList(concepts: readonly ExpandedConcept[]): string {
  const groups = new Map<string, string[][]>();
  const hasPatients = concepts.some(({ patients }) => patients !== null);
  const hasAdds = concepts.some(({ adds }) => adds !== undefined);
  for (const { key, label, similarity, seed, reason, patients, adds = 0 } of concepts) {
    remember(groups, seed ? 'Seeds' : systemOf(key) || 'Words', () => []).push([
      similarity === 0 ? '' : similarity.toFixed(4),
      key,
      ...(hasPatients ? [patients === null ? '' : formatCount(patients)] : []),
      ...(hasAdds ? [formatCount(adds)] : []),
      reason,
      label ?? '',
    ]);
  }
  const header = [
    'Similarity',
    'Concept',
    ...(hasPatients ? ['Patients'] : []),
    ...(hasAdds ? ['Adds'] : []),
    'Reason',
    'Label',
  ];
  return [...groups].map(([name, rows]) => `${name}\n${formatTable(header, rows)}`).join('\n\n');
}

export function describeTotals({ patients, selected, unlisted, withProposals }: ListTotals): string {
  return (
    `The seeds select ${countOf(selected, 'patient')} of ${formatCount(patients)} (${formatShare(selected / patients)}).` +
    (unlisted > 0 ? ` Codes that are too rare to list bring ${formatCount(unlisted)} of them.` : '') +
    (withProposals > selected
      ? ` With the proposals, the list would select ${formatCount(withProposals)}.`
      : '')
  );
}
