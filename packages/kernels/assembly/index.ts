// A kernel that threads share takes a task number and the thread's own scratch memory, then its arguments.
// Strides are in bytes. Inner loops are exported as well, to keep them from being inlined: V8 optimises a
// function only between calls to it.

export { multiplyTask, multiplyTile, pack } from './dense';
export { writeDecimals } from './decimals';
export { divergence, exp64, expEach, log64, logEach, pow64, sigmoidEach, tanhEach } from './elementary';
export { countReaching, rankedSumsTask } from './ranked-sums';
export { addSparseRow, multiplySparseTask, scatterRow } from './sparse';
export { roughCosinesTask, roughTile, roundPanels, scaleOf, storeProducts } from './rough-products';
export { mutualTopKTask, offerRow, sortHeapsTask, topKTask } from './top-k';
export { addPostings, countAbove, scoreRows, selectLargest, takeSums } from './search';
export { roundRow, scoreCells, sumInputGradients } from './skipgram-products';
export { scoreTask, scoreTile, weighCells } from './skipgram-scoring';
export { applyUpdates, sortByOwner, updateTask } from './skipgram-updates';
export { countConcepts, indexMentionsTask, listMentions, placeBags } from './mentions';
export { fetchSets, nextContexts } from './contexts';
export { keepCommon, keepPairsTask } from './runs';
export { addToRun, countContexts, countPairsTask, fillRun, listNewColumns } from './pair-counts';
export { addShares, addTotals, clearNotes, sharePairsTask, totalMentionsTask } from './pair-shares';
export { changeRun, changeRunsTask, sumRows, sumRun } from './pair-values';
export { numberCells, skipWholeLines } from './lines';
export { countAhead } from './ranks';
export { addChosenFour, addChosenRow, dotChosenRow, dotChosenTask, sumChosenTask } from './chosen-rows';
export { fillSlots, findOrAdd, findShort } from './dictionary';
export {
  codeColumnsTask,
  codeGroup,
  codeLines,
  listDays,
  splitLine,
  splitRows,
  codeLinesTask,
} from './coded-rows';
export { dealRowsTask, placeRecordsTask, tallyRowsTask } from './numbered-rows';
export { expandRecords, sortExpandedTask } from './expand-records';
export { makeBags } from './make-bags';
export { rangeOf, sortByDigit } from './sort-records';
export { notePatients, pairPatientsTask } from './pair-patients';
export { layoutTask } from './layout';
export { poolExtremes, poolSum } from './pooled-rows';
export { poolSetsTask } from './pooled-sets';
