// Tables are opened through `tokens.tables`. These go with what it gives.
export { fold, Header, unguarded, usualDelimiters, type Row, type Table, type Value } from '@medvec/tables';
// Users' text in SQL
export { quoteName, quotePath, quoteText } from '@medvec/tables';
// Text that is no table
export { isPubTator, readLineBatches, readPubTator, readText } from '@medvec/tables';
// Telling patients' records from other tables
export { columnWords, encounterWords, idWord, patientColumn, recordsColumn } from '@medvec/tables';
export { bareId, isRoundedId, patientId } from '@medvec/tables';
// A model's saved state
export { checkFormatVersion, hasState, readState, writeState } from '@medvec/tables';
// Large tables as numbers
export type { CodedPart, CodedTable, NumberFile } from '@medvec/tables';
