import type { Value } from './database.js';
import { joinCells } from './join-cells.js';

/** One line of CSV, with its line end. Text that a spreadsheet would run as a formula gets a leading `'`. */
export function formatRow(cells: readonly Value[], delimiter = ','): string {
  const isFormula = (text: string) => /^\s*[=+\-@]|^[\t\r]/.test(text) && !/^[+-]?\d+(\.\d+)?$/.test(text);
  const safe = (cell: Value) =>
    typeof cell === 'string' && isFormula(cell) ? `'${cell}` : String(cell ?? '');
  return joinCells(cells.map(safe), delimiter);
}

/** A cell that `formatRow` wrote, without the `'` that it may have added. */
export function unguarded(cell: string): string {
  return cell.replace(/^'(?=\s*[=+\-@])/, '');
}
