import { dirname, resolve } from 'node:path';
import { draftExperiment, type Draft } from '@medvec/source-claims';
import { writePieces } from '@medvec/tables';
import { withServices, type ServiceOptions } from './services.js';
import { writeOutput, type ReplaceOptions } from './write-output.js';

export interface InitOptions extends ServiceOptions, ReplaceOptions {
  /** A new file to write the draft to. Its paths are relative to that file, or else to the working folder. */
  out?: string;
}

/** Looks at a folder or file of coded events, and drafts an experiment for it. */
export async function initExperiment(
  path: string,
  { out, force, ...options }: InitOptions = {},
): Promise<Draft> {
  const folder = out === undefined ? process.cwd() : dirname(resolve(out));
  return withServices('init', options, async ({ tables }) => {
    if (out === undefined) return draftExperiment(tables, path, folder);
    // An earlier draft may lie among the records, and is none of them.
    const inputs = /\.ya?ml$/i.test(out) ? [] : [resolve(path)];
    // An experiment is the user's from the start, so no command claims it.
    return writeOutput(out, { command: undefined, inputs, force }, async (file) => {
      const draft = await draftExperiment(tables, path, folder);
      await writePieces(file, [draft.text]);
      return draft;
    });
  });
}
