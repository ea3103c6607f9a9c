/** Entry (i, j) is `data[i * stride + j]`. Only a view of some columns has a stride other than `columns`. */
export interface Matrix {
  data: Float32Array;
  rows: number;
  columns: number;
  stride: number;
}

/** Compressed rows: row `i` lies at `rowStarts[i]` up to `rowStarts[i + 1]`. Fastest with ascending columns. */
export interface SparseMatrix {
  rowStarts: Uint32Array;
  columns: Uint32Array;
  values: Float32Array;
}

/** Sees the first `rows × columns` values as a matrix, without copying. */
export function asMatrix(values: Float32Array, rows: number, columns: number): Matrix {
  if (rows * columns > values.length) {
    throw new RangeError(`${values.length} values do not fill a ${rows} × ${columns} matrix.`);
  }
  return { data: values.subarray(0, rows * columns), rows, columns, stride: columns };
}

/** A view of the rows from `start` up to `end`. */
export function rowsOf({ data, rows, columns, stride }: Matrix, start: number, end: number): Matrix {
  checkRange(start, end, rows);
  return { data: data.subarray(start * stride, end * stride), rows: end - start, columns, stride };
}

/** A view of the columns from `start` up to `end`. */
export function columnsOf({ data, rows, columns, stride }: Matrix, start: number, end: number): Matrix {
  checkRange(start, end, columns);
  return { data: data.subarray(start), rows, columns: end - start, stride };
}

function checkRange(start: number, end: number, size: number): void {
  if (!(start >= 0 && start <= end && end <= size)) {
    throw new RangeError(`The range ${start} to ${end} does not lie within 0 to ${size}.`);
  }
}
