/** Each is exact in a double, so one multiplication or division by it rounds correctly. */
const powersOfTen = Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));
const exactDigits = 15;
const decimalForm = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;
const [minus, fullStop, zero] = Buffer.from('-.0');

/** The most bytes that `writeDecimal` takes. */
export const decimalBytes = 16;

/** The number in `text` from `start` up to `end`, or NaN. Short plain decimals are read without a substring. */
export function parseDecimal(text: string, start = 0, end = text.length): number {
  const isNegative = text.charCodeAt(start) === minus;
  let mantissa = 0;
  let digits = 0;
  let point = -1;
  let at = isNegative ? start + 1 : start;
  for (; at < end; at++) {
    const digit = text.charCodeAt(at) - zero;
    if (digit >= 0 && digit <= 9) {
      mantissa = mantissa * 10 + digit;
      digits++;
    } else if (digit === fullStop - zero && point < 0) point = digits;
    else break;
  }
  if (at < end || digits === 0 || digits > exactDigits) {
    const token = text.slice(start, end);
    return decimalForm.test(token) ? Number(token) : NaN;
  }
  const size = point < 0 ? mantissa : mantissa / powersOfTen[digits - point];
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
