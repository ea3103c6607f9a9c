/**
 * Text from a file must not be able to move the cursor, reorder a line or change the terminal. The escapes are
 * JSON's, so that printed JSON still holds the same values.
 */
export function printable(text: string): string {
  return text.replace(
    /[^\P{Cc}\n\t]|[\p{Bidi_Control}\p{Zl}\p{Zp}]/gu,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** As `printable`, for text that must not start a line of its own. */
export function oneLine(text: string): string {
  return printable(text.replace(/\s+/g, ' '));
}

/** Aligned columns. Those whose cells are all numbers stand to the right. */
export function formatTable(header: string[], rows: string[][]): string {
  const lines = [header, ...rows].map((cells) => cells.map(oneLine));
  const pads = header.map((_, column) => {
    const width = lines.reduce((widest, cells) => Math.max(widest, cells[column].length), 0);
    const isNumeric = rows.every((cells) => /^([-≥]?[\d,.]+%?)?$/.test(cells[column]));
    return (cell: string) => (isNumeric ? cell.padStart(width) : cell.padEnd(width));
  });
  return lines
    .map((cells) =>
      cells
        .map((cell, column) => pads[column](cell))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

/** `4.2 s`, `3 min 05 s`, `2 h 10 min`. */
export function formatDuration(seconds: number): string {
  const whole = Math.round(seconds);
  const pair = (large: number, small: number, units: string[]) =>
    `${Math.floor(large)} ${units[0]} ${String(Math.floor(small)).padStart(2, '0')} ${units[1]}`;
  if (whole < 60) return `${seconds < 10 ? seconds.toFixed(1) : whole} s`;
  return whole < 3600
    ? pair(whole / 60, whole % 60, ['min', 's'])
    : pair(whole / 3600, (whole / 60) % 60, ['h', 'min']);
}

export function formatBytes(bytes: number): string {
  return bytes < 1e9 ? `${Math.ceil(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}
