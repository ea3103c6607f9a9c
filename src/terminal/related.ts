import { countOf, formatCount } from '@medvec/core';
import type { DescribedRelated } from '../related.js';
import { named } from './concepts.js';
import { formatTable } from './text.js';

/** A table for each concept, and then how to read them. */
export function formatRelated(found: readonly DescribedRelated[]): string {
  const all = found.flatMap(({ related }) => related);
  const hasOrder = all.some(({ before }) => before !== null);
  const hasBounds = all.some(({ atLeast }) => atLeast);
  const tables = found.map(({ concept, label, patients, related }) => {
    const title = `${named(concept, new Map(label === null ? [] : [[concept, label]]))}: ${countOf(patients, 'patient')}`;
    if (related.length === 0)
      return `${title}\n\nThere is too little evidence that anything goes with it more often than by chance.`;
    const rows = related.map(({ key, label, patients, lift, before, after, atLeast }) => [
      key,
      `${atLeast ? '≥' : ''}${formatCount(patients)}`,
      `${atLeast ? '≥' : ''}${lift.toFixed(lift < 10 ? 2 : 1)}`,
      ...(hasOrder ? [before, after].map((count) => (count === null ? '' : formatCount(count))) : []),
      label ?? '',
    ]);
    const header = ['Concept', 'Patients', 'Lift', ...(hasOrder ? ['Before', 'After'] : []), 'Label'];
    return `${title}\n\n${formatTable(header, rows)}`;
  });
  const notes = [
    hasOrder &&
      "Before and After: the patients who first had the row's concept earlier, or later. Order is not cause.",
    hasOrder &&
      all.some(({ before }) => before === null) &&
      'They are empty where they would show a small cell, or there are no dates.',
    hasBounds && '≥ marks a lower bound: the exact count could show a small cell.',
  ].filter(Boolean);
  return [...tables, notes.join('\n')].filter(Boolean).join('\n\n');
}
