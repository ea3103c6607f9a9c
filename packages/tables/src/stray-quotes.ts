import { mostColumns } from './columns.js';

/** So many lines of text do not have the table's width by chance. */
const manyRows = 20;

/** A pair of quotes that could enclose a cell of several lines. */
interface Span {
  /** From the line of the opening quote to that of the closing one. */
  lines: string[];
  opening: number;
  closing: number;
}

/** Whether a quote is all that its cell holds, as a ditto mark is. */
function standsAlone(text: string, at: number, delimiter: string): boolean {
  const start = at > 0 ? text.lastIndexOf(delimiter, at - 1) + 1 : 0;
  const end = text.indexOf(delimiter, at);
  return text.slice(start, end < 0 ? undefined : end).trim() === '"';
}

/** The cells of a line, if its lone quotes are ditto marks and no cell goes on to another line. */
export function cellsWithDittos(text: string, delimiter: string): string[] {
  const pieces = text.split(delimiter, mostColumns + 1);
  const cells: string[] = [];
  const isOpen = (piece: string) => piece.split('"').length % 2 === 0;
  for (let first = 0; first < pieces.length; first++) {
    let last = first;
    if (/^\s*"\s*\S/.test(pieces[first]) && isOpen(pieces[first])) {
      do last++;
      while (last < pieces.length && !isOpen(pieces[last]));
      if (!pieces[last]?.trimEnd().endsWith('"')) last = first;
    }
    const cell = pieces
      .slice(first, last + 1)
      .join(delimiter)
      .trim();
    cells.push(/^"[^]*"$/.test(cell) ? cell.slice(1, -1).replaceAll('""', '"').trim() : cell);
    first = last;
  }
  return cells;
}

/** Whether the lines between two quotes are rows of the table, and not the text of one cell. */
export function spansRows({ lines, opening, closing }: Span, delimiter: string, width?: number): boolean {
  const rows = lines.filter((text) => text.trim()).map((text) => cellsWithDittos(text, delimiter));
  const columns = width ?? rows[0].length;
  const isWhole = (cells: string[]) => cells.length === columns;
  const shapes = new Set(rows.map(([id]) => id.replace(/\d+/g, '0')));
  const startWithIds = shapes.size === 1 && /\d/.test(rows[0][0]);
  const dittos =
    Number(standsAlone(lines[0], opening, delimiter)) +
    Number(standsAlone(lines.at(-1)!, closing, delimiter));
  const whole = rows.filter(isWhole).length;
  if (columns > 1 && whole >= manyRows && whole > 0.9 * rows.length) return true;
  if (dittos === 2) return isWhole(rows.at(-1)!) || startWithIds;
  if (delimiter === '\t' && whole === rows.length) return true;
  // Prose may well hold one comma after a number.
  const signs = dittos + (columns - 1) * (rows.length - 1);
  if (columns === 1 || signs < (delimiter === ',' ? 2 : 1)) return false;
  if (whole === rows.length && startWithIds && signs > 1) return true;
  // One row between may be ragged, and is then counted as any other.
  const areRows = isWhole(rows[0]) && isWhole(rows.at(-1)!) && whole > (2 / 3) * rows.length;
  return areRows && !isSpacedAsProse({ lines, opening, closing }, delimiter);
}

/** Whether the delimiters between the quotes have a space after them, as in a sentence, and those outside have none. */
function isSpacedAsProse({ lines, opening, closing }: Span, delimiter: string): boolean {
  const outside = lines[0].slice(0, opening + 1) + lines.at(-1)!.slice(closing);
  const inside = [lines[0].slice(opening), ...lines.slice(1, -1), lines.at(-1)!.slice(0, closing)];
  const followers = (text: string) => text.split(delimiter).slice(1);
  const isSpaced = (follower: string) => follower.startsWith(' ');
  if (followers(outside).every(isSpaced)) return false;
  const all = inside.flatMap(followers).filter((follower) => follower !== '');
  return all.filter(isSpaced).length >= all.length / 2 && all.length > 0;
}
