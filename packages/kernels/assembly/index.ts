// A kernel that threads share takes a task number and the thread's own scratch memory, then its arguments.
// Strides are in bytes. Inner loops are exported as well, to keep them from being inlined: V8 optimises a
// function only between calls to it.

export { multiplyTask, multiplyTile, pack } from './dense';
export { exp64, expEach, log64, logEach, pow64, sigmoidEach, tanhEach } from './elementary';
export { countReaching, rankedSumsTask } from './ranked-sums';
export { addSparseRow, multiplySparseTask, scatterRow } from './sparse';
export { roughTile, roundPanels, scaleOf } from './rough-products';
export { mutualTopKTask, offerRow, sortHeapsTask, topKTask } from './top-k';
export { addPostings, countAbove, scoreRows, selectLargest, takeSums } from './search';
export { roundRow, scoreCells, sumInputGradients } from './skipgram-products';
export { scoreTask, scoreTile, weighCells } from './skipgram-scoring';
export { applyUpdates, sortByOwner, updateTask } from './skipgram-updates';
export { fetchBags, indexMentionsTask } from './mentions';
export {
  addToRuns,
  countMentions,
  countPairsTask,
  fillRun,
  keepPairsTask,
  listNewColumns,
} from './pair-counts';
export { divideMentions, openWeights, sharePairsTask, takeShares } from './pair-shares';
export { numberCells, skipWholeLines } from './lines';
export { countAhead } from './ranks';
export { addChosenFour, addChosenRow, dotChosenRow, dotChosenTask, sumChosenTask } from './chosen-rows';
export { fillSlots, findOrAdd } from './dictionary';
export { codeColumnsTask, codeLines, codeLinesTask } from './coded-rows';
export { rangeOf, sortByDigit, sortRecordsTask } from './sort-records';
export { notePatients, pairPatientsTask } from './pair-patients';
export { improveLayout } from './layout';
export { poolExtremes, poolSum } from './pooled-rows';
export { poolSetsTask } from './pooled-sets';
