// What a prediction made on an index date may use
export { historiesWithin, isKnownBefore, requireDates, type HistoryWindow } from '@medvec/core';
// Days count from 1970-01-01
export { fromIsoDay, isoDay, readSpan, requireDay } from '@medvec/core';
// A patient's features, as `medvec patients` makes them
export { Pooler, poolings, type PoolingOptions } from '@medvec/vectors';
