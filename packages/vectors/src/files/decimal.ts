/** Each is exact in a double, so one multiplication or division by it rounds correctly. */
const powersOfTen = Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));
const exactDigits = 15;
const decimalForm = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;
const [minus, fullStop, zero, space] = Buffer.from('-.0 ');

/** The most bytes that `writeDecimal` takes. */
export const decimalBytes = 16;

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

/** A number that prints in few digits, and that stands for the same float32. */
export function shortened(value: number): number {
  const size = Math.abs(value);
  return isPlain(size) ? Math.sign(value) * rounded(size, decimalsFor(size)) : Number(value.toExponential(8));
}

function isPlain(size: number): boolean {
  return size >= 1e-5 && size < 1e6;
}

function rounded(size: number, decimals: number): number {
  return Math.round(size * powersOfTen[decimals]) / powersOfTen[decimals];
}

/** From six significant digits up. Nine always suffice. */
function decimalsFor(size: number): number {
  let decimals = 0;
  while (size * powersOfTen[decimals] < 1e5 || Math.fround(rounded(size, decimals)) !== size) decimals++;
  return decimals;
}

/** Writes a float32 in digits enough to read it back exactly, and gives the offset after them. */
export function writeDecimal(value: number, bytes: Buffer, offset: number): number {
  const size = Math.abs(value);
  if (value < 0 || Object.is(value, -0)) bytes[offset++] = minus;
  if (!isPlain(size)) {
    return offset + bytes.write(size === 0 ? '0' : size.toExponential(8), offset, 'latin1');
  }

  let decimals = decimalsFor(size);
  let mantissa = Math.round(size * powersOfTen[decimals]) | 0;
  for (; decimals > 0 && mantissa % 10 === 0; decimals--) mantissa = (mantissa / 10) | 0;

  let digits = decimals + 1;
  while (mantissa >= powersOfTen[digits]) digits++;
  const end = offset + digits + (decimals > 0 ? 1 : 0);
  const point = decimals > 0 ? end - decimals - 1 : -1;
  for (let at = end - 1; at >= offset; at--) {
    if (at === point) bytes[at--] = fullStop;
    bytes[at] = zero + (mantissa % 10);
    mantissa = (mantissa / 10) | 0;
  }
  return end;
}
