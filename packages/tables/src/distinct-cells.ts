import type { CellPlaces } from '@medvec/kernels';

/** Several steps may have one cell, which need be fetched only once. Gives those to fetch, and each step's place there. */
export function distinctCells<Cell>(cells: readonly (Cell | undefined)[]): {
  distinct: Cell[];
  places: CellPlaces;
} {
  const distinct = [...new Set(cells)].filter((cell) => cell !== undefined);
  return { distinct, places: cells.map((cell) => (cell === undefined ? undefined : distinct.indexOf(cell))) };
}
