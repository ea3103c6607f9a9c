/**
 * Takes the mean from each vector that is not zero. Negative sampling lowers every score by ln(negatives), which
 * the vectors achieve by sharing one direction. It says nothing of meaning, but would count in every cosine.
 */
export function centre(values: Float32Array, dimensions: number): void {
  const vectors = Array.from({ length: values.length / dimensions }, (_, row) =>
    values.subarray(row * dimensions, (row + 1) * dimensions),
  ).filter((vector) => vector.some((value) => value !== 0));
  const sums = new Float64Array(dimensions);
  for (const vector of vectors) for (let i = 0; i < dimensions; i++) sums[i] += vector[i];
  for (const vector of vectors) for (let i = 0; i < dimensions; i++) vector[i] -= sums[i] / vectors.length;
}
