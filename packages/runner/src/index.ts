export { check, type Checked } from './check.js';
export type { RunEvent } from './events.js';
export { codeVersion } from './experiment/code-version.js';
export { createRegistry, loadPluginModule, type BuiltIns } from './experiment/load-plugins.js';
export {
  experimentSchema,
  type FileEntry,
  type MappedEntry,
  type ResolvedConfig,
  type TrainedEntry,
} from './experiment/schema.js';
export { takesOneValue } from './experiment/sweeps.js';
export { filesAt, hashFile } from './hashing.js';
export { Host, type HostOptions, type Services } from './host.js';
export { withPipeline, type Pipeline, type PipelineOptions } from './pipeline.js';
export { redrawReport } from './redraw-report.js';
export { run } from './run.js';
export { checkEmbedding } from './stages/check-embedding.js';
export type { SharedSource } from './stages/sources.js';
export { checkMeasurements } from './statistics/estimates.js';
