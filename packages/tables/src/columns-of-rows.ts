/**
 * A column of some rows. An Int32Array is of INTEGER or DATE, with `noDay` for NULL, and a Float32Array is of FLOAT,
 * with NaN for NULL. Text is a list or, where it repeats, places in a list that may be kept from batch to batch.
 */
export type Column = Int32Array | Float32Array | Texts | { texts: Texts; places: Uint32Array };
export type Texts = readonly (string | null)[];

export type Batches<Own = Column> = Iterable<Own[]> | AsyncIterable<Own[]>;

export function lengthOf(column: Column): number {
  return ('places' in column ? column.places : column).length;
}
