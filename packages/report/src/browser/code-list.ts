import { formatRow } from '@medvec/tables';
import { conceptRow, type Actions } from './concept-row.js';
import { byId, element } from './dom.js';

export interface Entry {
  key: string;
  label: string;
}

/** A list moves when it changes, so the second click of a double click would land on something else in it. */
export function ignoreSecondClicks(): void {
  const ignore = (event: MouseEvent) => {
    if (event.detail < 2) return;
    event.preventDefault();
    event.stopPropagation();
  };
  byId('code-list').addEventListener('click', ignore, { capture: true });
}

/** Lists the ticked concepts, and makes every box on the page agree with the list. */
export function showCodeList(entries: Entry[], actions: Actions): void {
  const card = byId('code-list');
  const list = byId('ticked');
  const place = [...list.children].findIndex((row) => row.contains(document.activeElement));
  list.replaceChildren(
    ...entries.map(({ key, label }) =>
      conceptRow({ key, name: label || key, notes: [label && key] }, actions),
    ),
  );
  // The box that had the focus is gone.
  if (place >= 0) ((list.children[place] ?? list.lastElementChild)?.querySelector('input') ?? card).focus();

  const keys = new Set(entries.map(({ key }) => key));
  for (const box of document.querySelectorAll<HTMLInputElement>('input[type=checkbox]'))
    box.checked = keys.has(box.value);
  for (const button of card.querySelectorAll<HTMLButtonElement>('.toolbar button'))
    button.disabled = keys.size === 0;
  byId('cleared').hidden = true;
  byId('download').onclick = () => download(entries);
}

/** There is no column of bare codes, from which a spreadsheet would drop the zeros. */
function download(entries: Entry[]): void {
  const rows = [['concept', 'label'], ...entries.map(({ key, label }) => [key, label])];
  const text = rows.map((row) => formatRow(row)).join('');
  const href = URL.createObjectURL(new Blob([text], { type: 'text/csv;charset=utf-8' }));
  element('a', { href, download: 'code-list.csv' }).click();
  URL.revokeObjectURL(href);
}
