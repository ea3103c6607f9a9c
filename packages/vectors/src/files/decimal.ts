/** Each is exact in a double, so one multiplication or division by it rounds correctly. */
const POWERS_OF_TEN = Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));
const EXACT_DIGITS = 15;
const DECIMAL = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;
const [MINUS, POINT, ZERO] = Buffer.from('-.0');

/** The most bytes that `writeDecimal` takes. */
export const DECIMAL_BYTES = 16;

/** The number in `text` from `start` up to `end`, or NaN. Short plain decimals are read without a substring. */
export function parseDecimal(text: string, start = 0, end = text.length): number {
  const isNegative = text.charCodeAt(start) === MINUS;
  let mantissa = 0;
  let digits = 0;
  let point = -1;
  let at = isNegative ? start + 1 : start;
  for (; at < end; at++) {
    const digit = text.charCodeAt(at) - ZERO;
    if (digit >= 0 && digit <= 9) {
      mantissa = mantissa * 10 + digit;
      digits++;
    } else if (digit === POINT - ZERO && point < 0) point = digits;
    else break;
  }
  if (at < end || digits === 0 || digits > EXACT_DIGITS) {
    const token = text.slice(start, end);
    return DECIMAL.test(token) ? Number(token) : NaN;
  }
  const size = point < 0 ? mantissa : mantissa / POWERS_OF_TEN[digits - point];
  return isNegative ? -size : size;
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
  return Math.round(size * POWERS_OF_TEN[decimals]) / POWERS_OF_TEN[decimals];
}

/** From six significant digits up. Nine always suffice. */
function decimalsFor(size: number): number {
  let decimals = 0;
  while (size * POWERS_OF_TEN[decimals] < 1e5 || Math.fround(rounded(size, decimals)) !== size) decimals++;
  return decimals;
}

/** Writes a float32 in digits enough to read it back exactly, and gives the offset after them. */
export function writeDecimal(value: number, bytes: Buffer, offset: number): number {
  const size = Math.abs(value);
  if (value < 0 || Object.is(value, -0)) bytes[offset++] = MINUS;
  if (!isPlain(size)) {
    return offset + bytes.write(size === 0 ? '0' : size.toExponential(8), offset, 'latin1');
  }

  let decimals = decimalsFor(size);
  let mantissa = Math.round(size * POWERS_OF_TEN[decimals]) | 0;
  for (; decimals > 0 && mantissa % 10 === 0; decimals--) mantissa = (mantissa / 10) | 0;

  let digits = decimals + 1;
  while (mantissa >= POWERS_OF_TEN[digits]) digits++;
  const end = offset + digits + (decimals > 0 ? 1 : 0);
  const point = decimals > 0 ? end - decimals - 1 : -1;
  for (let at = end - 1; at >= offset; at--) {
    if (at === point) bytes[at--] = POINT;
    bytes[at] = ZERO + (mantissa % 10);
    mantissa = (mantissa / 10) | 0;
  }
  return end;
}
