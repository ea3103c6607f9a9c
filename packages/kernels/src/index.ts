export { mostWorkspaceBytes } from './arena.js';
export * from './elementary.js';
export * from './kernels.js';
export * from './matrix.js';
export type * from './workspace.js';
export * from './skipgram.js';
export * from './inverted-index.js';
export type { HierarchicalSoftmax, SkipgramShape } from './skipgram-layout.js';
