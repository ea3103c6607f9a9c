export { readBytes } from './bytes.js';
export type { ColumnType, Value } from './database.js';
export { usualDelimiters, type Hints } from './layout.js';
export type { Row } from './records.js';
export { quoteName, quoteText } from './sql-text.js';
export type { Table } from './table.js';
export { createTables, type Tables } from './tables.js';
export { readLineBatches, readLines, readText } from './text.js';
export { formatRow, writeDelimited } from './write.js';
