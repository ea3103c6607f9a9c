import type { Graph } from '../graph.js';
import { areOffsets, breachOf, checkAmounts, checkIndices, checkVocabulary } from './check-vocabulary.js';

/** Refuses what a source should never give as its graph. */
export function checkGraph(given: Partial<Graph> | undefined): Graph {
  const breach = breachOf('graph');
  const vocabulary = checkVocabulary(given?.vocabulary, breach);
  const rowStarts = checkIndices(given?.rowStarts, 'rowStarts', breach);
  const columns = checkIndices(given?.columns, 'columns', breach);
  const counts = checkAmounts(given?.counts, 'counts', breach);
  const size = vocabulary.keys.length;
  if (counts.length !== columns.length)
    throw breach(`has ${columns.length} columns and ${counts.length} counts`);
  if (!areOffsets(rowStarts, size, columns.length))
    throw breach(
      'has "rowStarts" that do not rise from 0 to the number of entries, with one more than there are keys',
    );

  for (let row = 0; row < size; row++) {
    for (let at = rowStarts[row]; at < rowStarts[row + 1]; at++) {
      if (columns[at] >= size) throw breach(`has a column out of range, in row ${row}`);
      if (columns[at] === row) throw breach(`has an entry on the diagonal, in row ${row}`);
      if (at > rowStarts[row] && columns[at] <= columns[at - 1])
        throw breach(`has columns that do not ascend, in row ${row}`);
    }
  }
  // Columns ascend, so the mirrors of the entries come up in order as the rows go by.
  const mirrors = rowStarts.slice();
  for (let row = 0; row < size; row++) {
    for (let at = mirrors[row]; at < rowStarts[row + 1]; at++) {
      const mirror = mirrors[columns[at]]++;
      if (mirror >= rowStarts[columns[at] + 1] || columns[mirror] !== row || counts[mirror] !== counts[at])
        throw breach(`is not symmetric, between rows ${row} and ${columns[at]}`);
    }
  }
  return { vocabulary, rowStarts, columns, counts };
}
