export function sumOf(values: Iterable<number>): number {
  let sum = 0;
  // An iterator over a long typed array is several times slower.
  if (values instanceof Float32Array) for (let at = 0; at < values.length; at++) sum += values[at];
  else for (const value of values) sum += value;
  return sum;
}

type Floats = Float32Array | Float64Array;

export function dot(a: Floats, b: Floats): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

/** `to += times · values`. */
export function addTo<Target extends Floats>(to: Target, times: number, values: Floats): Target {
  for (let i = 0; i < values.length; i++) to[i] += times * values[i];
  return to;
}

/** How many of the sorted values are below this one, with equal ones counting a half. */
export function countBelow(sorted: Float64Array, value: number): number {
  const countWhile = (holds: (other: number) => boolean) => {
    let [low, high] = [0, sorted.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (holds(sorted[middle])) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return (countWhile((other) => other < value) + countWhile((other) => other <= value)) / 2;
}
