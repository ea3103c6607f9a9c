import { resolve } from 'node:path';
import * as codeLists from '@medvec/code-lists';
import type { CarriedCode, ListOptions } from '@medvec/code-lists';
import { openLabels, readGemPair, type LabelFile } from '@medvec/ontologies';
import { withFileServices, type ServiceOptions } from './services.js';
import { writeOutput, type ReplaceOptions } from './write-output.js';

export interface CarryQuery {
  /** The list's codes, prefixes, ranges or wildcards, in the revision that it comes from. */
  seeds?: readonly string[];
  /** Tables of them, or a draft with a reviewer's decisions. A later file overrules an earlier one. */
  seedFiles?: readonly string[];
  /** Codes that are not in the list, though a seed covers them. */
  avoid?: readonly string[];
  /** The GEM of each direction, in either order. */
  gems: readonly string[];
  /** `ICD10CM`, `ICD9CM`, `ICD10PCS` or `ICD9Proc`. */
  to: string;
  /** Code books of either revision. */
  labels?: readonly LabelFile[];
}

export interface CarryOptions extends ListOptions, ReplaceOptions, ServiceOptions {
  /** A table to review, or the confirmed and accepted codes as .sql or .json. */
  out?: string;
}

/** Drafts a code list in the other revision of ICD. A code that only one direction of the GEM gives is for review. */
export function carryList(query: CarryQuery, options: CarryOptions = {}): Promise<CarriedCode[]> {
  const [seedFiles, gemFiles] = [query.seedFiles ?? [], query.gems].map((paths) =>
    paths.map((path) => resolve(path)),
  );
  const labelFiles = (query.labels ?? []).map((file) => ({ ...file, path: resolve(file.path) }));
  const atlas = options.atlas && resolve(options.atlas);
  return withFileServices('carry', options, async (services) => {
    const draft = async () => {
      const gems = await readGemPair(gemFiles, query.to, services);
      const labels = await (await openLabels(labelFiles, services))({ systems: [gems.from, gems.to] });
      const book = codeLists.bookOfGems(gems, labels);
      // Its details are of codes with no vector, and here there are no vectors.
      const log = { ...services.log, detail() {} };
      const review = await codeLists.readReview(seedFiles, book, { ...services, log });
      return codeLists.carryList(gems, query, { book, review, labels, log: services.log });
    };
    if (options.out === undefined) return draft();
    const inputs = [
      ...seedFiles,
      ...gemFiles,
      ...labelFiles.map(({ path }) => path),
      ...(atlas ? [atlas] : []),
    ];
    return writeOutput(options.out, { command: 'carry', inputs, force: options.force }, async (file) => {
      const carried = await draft();
      await codeLists.saveExpansion(file, carried, { ...options, atlas }, services);
      return carried;
    });
  });
}
