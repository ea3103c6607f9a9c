import { tokens, type Container } from '@medvec/sdk';
import type { Location } from '../engines/engine.js';
import { Parts } from '../layouts/parts.js';
import type { ClaimsOptions } from './options.js';

/** A layout's folder may hold much that is not read, such as other tables, the config and its runs. */
export async function filesRead(
  { tables = [], labels = [], people = [], recode = [], holdOut }: ClaimsOptions,
  container: Container,
) {
  const parts = new Parts(container.resolve(tokens.tables));
  const filesAt = async (locations: (Location | undefined)[]) => {
    const files = await Promise.all(locations.map(async (at) => (at?.path ? parts.files(at) : [])));
    return files.flat();
  };
  return {
    records: await filesAt([...tables, ...people, ...labels.filter(({ patient }) => patient)]),
    others: await filesAt([
      ...labels,
      ...[...tables, ...labels].map(({ join }) => join),
      ...tables.map(({ visit }) => visit),
      ...recode,
      typeof holdOut === 'object' ? holdOut : undefined,
    ]),
  };
}
