import { startPlugin } from 'medvec/testing';
import { onTestFinished } from 'vitest';
import { project } from '../../../src/experiments.fixtures.js';
import plugins from './index.js';

export { pairsOf } from '../../graphs/src/counting.fixtures.js';

/** Starts a graph source in a folder that holds these files. */
export async function graphSource(files, options) {
  const started = await startPlugin(plugins[0], options, { folder: project(files).folder, threads: 1 });
  onTestFinished(started.close);
  return started;
}
