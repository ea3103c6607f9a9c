import type { Workspace } from './workspace.js';

/** How to read rows of numbers. See assembly/numbered-rows.ts. */
export interface NumberedRowsShape {
  /** The numbers in a row, and the place there of the first field. */
  width: number;
  firstField: number;
  /** The places of the date, the day on which it was known, the times of those two, and the encounter; or 0. */
  places: readonly number[];
  /** The verdict of a row that is read. */
  kept: number;
  /** The places before the fields that ever leave a row out. */
  tested: number[];
  /** Whether some field has a code in every row. */
  isAlwaysCoded: boolean;
  /** By number. */
  verdicts: Uint8Array;
  meanings: Int32Array;
}

/** Where a record has what only some sources need, or 0. It starts with a patient's ordinal, a day and a cell. */
export interface RecordLayout {
  words: number;
  encounter: number;
  knownAt: number;
  knownTime: number;
}

export function loadLayout(
  workspace: Workspace,
  { words, encounter, knownAt, knownTime }: RecordLayout,
): number {
  return workspace.uint32([words, encounter, knownAt, knownTime].map((place) => 4 * place)).byteOffset;
}

export const numbersAtOnce = 1 << 20;

export function tableBytes({ width, verdicts }: NumberedRowsShape, rows: number): number {
  return 5 * verdicts.length + 4 * width * (2 * rows + 1);
}

/** Copies the shape into the workspace, and makes two rooms for so many rows each. */
export function loadTable(workspace: Workspace, shape: NumberedRowsShape, rows: number) {
  const { width, firstField } = shape;
  const tested = workspace.uint32(shape.tested.map((place) => 4 * place));
  const { byteOffset: address } = workspace.uint32([
    ...[width, firstField, ...shape.places].map((place) => 4 * place),
    shape.kept,
    4 * (shape.isAlwaysCoded ? width : firstField),
    tested.byteOffset,
    tested.byteOffset + tested.byteLength,
    workspace.uint8(shape.verdicts).byteOffset,
    workspace.int32(shape.meanings).byteOffset,
  ]);
  return { address, rooms: [0, 1].map(() => workspace.uint32(rows * width)) };
}
