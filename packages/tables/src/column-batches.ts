/**
 * A column of some rows. An Int32Array is of INTEGER or DATE, with `noDay` for NULL. Floats have NaN for NULL. Text is
 * a list or, where it repeats, places in a list that may be kept from batch to batch. Empty text is NULL.
 */
export type Column = Int32Array | Float32Array | Float64Array | Texts | { texts: Texts; places: Uint32Array };
export type Texts = readonly (string | null)[];

export type OutputType = 'VARCHAR' | 'INTEGER' | 'DATE' | 'FLOAT' | 'DOUBLE';

export type Batches<Each = Column> = Iterable<Each[]> | AsyncIterable<Each[]>;

export function lengthOf(column: Column): number {
  return ('places' in column ? column.places : column).length;
}
