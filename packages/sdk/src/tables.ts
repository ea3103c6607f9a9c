// Tables are opened through `tokens.tables`. These go with what it gives.
export { Header, type Row, type Table, type Value } from '@medvec/tables';
// Users' text in SQL
export { quoteName, quotePath, quoteText } from '@medvec/tables';
// Text that is no table
export { wordsOf } from '@medvec/text';
export { isPubTator, readLineBatches, readPubTator, readText } from '@medvec/tables';
