/** Each is exact in a double, so one multiplication or division by it rounds correctly. */
const powersOfTen = Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));
const exactDigits = 15;
const decimalForm = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;
const [minus, fullStop, zero, space] = Buffer.from('-.0 ');

/** The number that is the whole of `text`, or NaN. */
export function parseDecimal(text: string): number {
  return decimalForm.test(text) ? Number(text) : NaN;
}

/** Bytes are read several times faster than the characters of a part of a string. */
let line = Buffer.alloc(0);

/** Fills `row`, and says whether `text` is just that many finite numbers with a space between each two. */
export function parseDecimals(text: string, row: Float32Array): boolean {
  if (line.length <= 3 * text.length) line = Buffer.alloc(4 * text.length + 1);
  const bytes = line;
  const end = bytes.write(text);
  bytes[end] = space;
  let at = 0;
  for (let column = 0; column < row.length; column++, at++) {
    if (at >= end) return false;
    const start = at;
    // Arithmetic, because the processor cannot foresee a branch on the sign.
    const negative = ((bytes[at] ^ minus) - 1) >>> 31;
    at += negative;
    let mantissa = 0;
    let digit: number;
    for (; (digit = bytes[at] - zero) >>> 0 < 10; at++) mantissa = mantissa * 10 + digit;
    let digits = at - start - negative;
    let decimals = 0;
    if (bytes[at] === fullStop) {
      const point = ++at;
      for (; (digit = bytes[at] - zero) >>> 0 < 10; at++) mantissa = mantissa * 10 + digit;
      digits += decimals = at - point;
    }
    if (bytes[at] === space && digits > 0 && digits <= exactDigits) {
      row[column] = ((1 - 2 * negative) * mantissa) / powersOfTen[decimals];
    } else {
      while (bytes[at] !== space) at++;
      // Anything but ASCII is no number, and ends the row, so up to here a byte is a character.
      row[column] = parseDecimal(text.slice(start, at));
      if (!Number.isFinite(row[column])) return false;
    }
  }
  return at === end + 1;
}

/** The number in a table's cell, which may have a decimal comma, or NaN. */
export function parseCell(cell: string): number {
  return parseDecimal(cell.replace(',', '.'));
}
