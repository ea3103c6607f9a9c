import { realpathSync } from 'node:fs';
import { Gate, InputError } from '@medvec/core';
import { openLabels, type Wanted } from '@medvec/ontologies';
import { matchPaths } from '@medvec/tables';
import type { Surroundings } from '../graph/stage.js';

async function open({ options, services, setting }: Surroundings['labels']) {
  const graph = setting as Surroundings;
  for (const name of options.length > 0 ? Object.keys(graph.experiment.config.sources) : []) {
    const records = new Set(
      (await graph.named('sources', name).reads())?.records.map((file) => realpathSync(file)),
    );
    const index = options.findIndex(({ path }) =>
      matchPaths(path).some((file) => records.has(realpathSync(file))),
    );
    if (index < 0) continue;
    throw new InputError(
      `This table holds the records of the source "${name}", so one patient's wording could become a label. ` +
        "Move it to that source's `labels`, where wordings are counted in patients.",
      { option: [index, 'path'] },
    );
  }
  return openLabels(options, services, optionsNamed('patient', graph.experiment.config.sources).map(String));
}

/** The values of every option of this name, however deep. */
function optionsNamed(name: string, options: unknown): unknown[] {
  if (typeof options !== 'object' || options === null) return [];
  return Object.entries(options).flatMap(([key, value]: [string, unknown]) =>
    key === name ? value : optionsNamed(name, value),
  );
}

/** The names that the experiment's `labels` have for these keys, or for all of these systems' codes. */
export async function labelsFor(
  { labels, experiment }: Surroundings,
  wanted: Wanted,
  { minPatients } = new Gate(),
): Promise<Map<string, string>> {
  const floors = optionsNamed('minPatients', experiment.config.sources).filter(
    (one) => typeof one === 'number',
  );
  const gate = new Gate(Math.max(minPatients, ...floors));
  return labels.attempt(async () => (await labels.once(open))(wanted, gate));
}
