import { bareCode } from '@medvec/codes';
import { countOf, formatCount } from '@medvec/core';
import type { Checked } from '@medvec/runner';
import { formatTable } from './text.js';

const mostRows = 20;

/** The commonest codes for which a GEM left a choice, and the commonest that stay as they were. */
export function formatGemChoices(choices: Checked['gemChoices'][string]): string[] {
  const section = (
    title: string,
    own: typeof choices,
    header: string[],
    cells: (choice: (typeof own)[number]) => string[],
  ) => {
    if (own.length === 0) return [];
    const rows = own
      .slice(0, mostRows)
      .map((choice) => [
        choice.key,
        formatCount(choice.patients),
        ...cells(choice),
        choice.labels.filter(Boolean).join('; '),
      ]);
    const rest = own.length > mostRows ? ` These have most patients, and --json lists all.` : '';
    return `${title} ${countOf(own.length, 'code')}.${rest}\n${formatTable(['code', 'patients', ...header, 'label'], rows)}`;
  };
  const [kept, chosen] = [true, false].map((isKept) =>
    choices.filter(({ reading }) => (reading === 'kept') === isKept),
  );
  return [
    section('The GEM left a choice for', chosen, ['becomes', 'which is'], ({ targets, reading }) => [
      targets.map(bareCode).join(' + '),
      reading === 'ancestor' ? 'an ancestor' : 'a counterpart',
    ]),
    section('With no counterpart that adds nothing, the GEM kept', kept, [], () => []),
  ].flat();
}
