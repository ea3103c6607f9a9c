import type { ExpandedConcept } from '@medvec/code-lists';
import { systemOf } from '@medvec/codes';
import { formatCount, remember } from '@medvec/core';
import { formatTable } from './text.js';

/** The seeds, and then the proposals of each code system. */
export function formatCodeList(concepts: readonly ExpandedConcept[]): string {
  const groups = new Map<string, string[][]>();
  const hasPatients = concepts.some(({ patients }) => patients !== null);
  for (const { key, label, similarity, seed, reason, patients } of concepts) {
    remember(groups, seed ? 'Seeds' : systemOf(key) || 'Words', () => []).push([
      seed && similarity === 0 ? '' : similarity.toFixed(4),
      key,
      ...(hasPatients ? [patients === null ? '' : formatCount(patients)] : []),
      reason,
      label ?? '',
    ]);
  }
  const header = ['Similarity', 'Concept', ...(hasPatients ? ['Patients'] : []), 'Reason', 'Label'];
  return [...groups].map(([name, rows]) => `${name}\n${formatTable(header, rows)}`).join('\n\n');
}
