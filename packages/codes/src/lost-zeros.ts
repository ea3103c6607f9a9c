const number = /^(\d+)(\.\d+)?$/;

/**
 * Looks among the codes of a system that has no known form for numbers that differ only in their leading zeros, as
 * DRG `065` and `65` do. Where there are none, it gives undefined. Where the codes plainly have one width, it gives
 * each short one's full form. Otherwise the map is empty: `0389` and `389` may well be two codes.
 */
export function lostZeros(codes: Iterable<string>): Map<string, string> | undefined {
  const numbers = [...new Set(codes)].flatMap((code) => {
    const [, whole, fraction = ''] = number.exec(code) ?? [];
    return whole ? { code, whole, fraction } : [];
  });
  const isPadded = ({ whole }: { whole: string }) => /^0\d/.test(whole);
  const padded = numbers.filter(isPadded);
  const bare = numbers.filter((one) => !isPadded(one));
  // pandas writes 65 as 65.0 once the column has a gap.
  const hasFractions = padded.some(({ fraction }) => fraction);
  const valueOf = ({ whole, fraction }: (typeof numbers)[number]) =>
    whole.replace(/^0+(?=\d)/, '') + (hasFractions || fraction !== '.0' ? fraction : '');
  const values = new Set(padded.map(valueOf));
  if (!bare.some((one) => values.has(valueOf(one)))) return undefined;

  const width = padded[0].whole.length;
  if (padded.some(({ whole }) => whole.length !== width) || bare.some(({ whole }) => whole.length > width))
    return new Map();
  return new Map(bare.map((one) => [one.code, '0'.repeat(width - one.whole.length) + valueOf(one)]));
}
