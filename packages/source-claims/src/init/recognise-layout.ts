import { isInputError, type Tables } from '@medvec/sdk';
import { listFiles } from '../layouts/data-files.js';
import type { Location } from '../engines/engine.js';
import { expandLayout } from '../layouts/expand-layout.js';
import { layouts } from '../layouts/index.js';
import { Parts } from '../layouts/parts.js';
import type { LayoutName, TableOptions } from '../options/options.js';
import { namedColumns } from '../rows/table-columns.js';

/** The layout with the most tables here, if each of them has its columns: a file's name alone proves little. */
export async function recogniseLayout(tables: Tables, path: string) {
  let best: { name: LayoutName; tables: TableOptions[]; hasSplits: boolean } | undefined;
  const listing = listFiles(path);
  for (const name of Object.keys(layouts) as LayoutName[]) {
    try {
      const { tables: found, holdOut } = await expandLayout(name, path, {}, tables, listing);
      if (
        found.length > (best?.tables.length ?? 0) &&
        (layouts[name].flatten || (await allFit(tables, found)))
      )
        best = { name, tables: found, hasSplits: holdOut !== undefined };
    } catch (error) {
      if (!isInputError(error)) throw error;
    }
  }
  return best;
}

async function allFit(tables: Tables, found: TableOptions[]): Promise<boolean> {
  const parts = new Parts(tables);
  for (const table of found) {
    const expect = namedColumns(table);
    const open = async (location: Location) => tables.open((await parts.files(location))[0], { expect });
    const headers = [await open(table), ...(table.join ? [await open(table.join)] : [])];
    if (!expect.every((name) => headers.some((header) => header.find(name).length > 0))) return false;
  }
  return true;
}
