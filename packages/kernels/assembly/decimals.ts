// Writes float32s in digits enough to read them back exactly: the fewest that do, from six significant ones up.

const POWERS = memory.data<f64>([
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
]);

/** A bit for each of two powers of ten by which the size can be rounded and still be itself. */
function survive(size: f32, powers: v128): u32 {
  const whole = f64x2.floor(f64x2.add(f64x2.mul(f64x2.splat(size), powers), f64x2.splat(0.5)));
  const again = f32x4.demote_f64x2_zero(f64x2.div(whole, powers));
  return i32x4.bitmask(f32x4.eq(again, f32x4.splat(size))) & 3;
}

/** The eight digits of a number below 10⁸, the first in the lowest byte. */
function eightDigits(number: u64): u64 {
  const high = (number * 109951163) >> 40;
  const fours = high | ((number - high * 10000) << 32);
  const hundreds = ((fours * 10486) >> 20) & 0x7f0000007f;
  const twos = hundreds | ((fours - hundreds * 100) << 16);
  const tens = ((twos * 103) >> 10) & 0xf000f000f000f;
  return (tens | ((twos - tens * 10) << 8)) + 0x3030303030303030;
}

/** Of a size from 0.00001 up to a million. `digits` is room for 32 bytes. */
function writeSize(size: f32, out: usize, digits: usize): usize {
  // The power of two tells the power of ten to within one.
  let decimals = max(0, 4 - (((i32(reinterpret<u32>(size) >> 23) - 127) * 1233) >> 12));
  decimals += i32(f64(size) * load<f64>(POWERS + decimals * 8) < 1e5);
  let whole = max(1, 6 - decimals);
  // Nine digits always suffice.
  const powers = POWERS + decimals * 8;
  decimals += ctz(survive(size, v128.load(powers)) | (survive(size, v128.load(powers, 16)) << 2) | 8);
  let mantissa = u32(i32(f64(size) * load<f64>(POWERS + decimals * 8) + 0.5));
  whole += i32(f64(mantissa) >= load<f64>(POWERS + (whole + decimals) * 8));
  for (; mantissa % 10 == 0; mantissa /= 10, decimals--) if (decimals == 0) break;

  store<u64>(
    digits,
    0x3030303030303030 + (u64((mantissa / 100000000) % 10) << 56) + (u64(mantissa / 1000000000) << 48),
  );
  store<u64>(digits, eightDigits(mantissa % 100000000), 8);
  store<u64>(out, load<u64>(digits + 16 - decimals - whole));
  store<u8>((out += whole), 46);
  v128.store(out, v128.load(digits + 16 - decimals), 1);
  return out + decimals + i32(decimals > 0);
}

/**
 * Writes each value and then the separator, and nothing for NaN. It stops at one that needs an exponent, and notes
 * the address of that at `state`, which has 64 bytes. Gives the end of the text.
 */
export function writeDecimals(at: usize, end: usize, out: usize, separator: u32, state: usize): usize {
  for (; at < end; at += 4) {
    const size = abs(load<f32>(at));
    if (size == size) {
      if (size != 0) if (f64(size) < 1e-5 || size >= 1e6) break;
      store<u8>(out, 45);
      out += load<u32>(at) >> 31;
      if (size == 0) store<u8>(out++, 48);
      else out = writeSize(size, out, state + 16);
    }
    store<u8>(out++, separator);
  }
  store<u32>(state, at);
  return out;
}
