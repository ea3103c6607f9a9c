import { InputError, type Tables } from '@medvec/sdk';
import { Header } from '@medvec/sdk/tables';
import { listOf, remember } from '@medvec/sdk/unstable';
import { listFiles } from './data-files.js';
import { filesOf, nameOf, type Location, type Relation } from '../engines/engine.js';
import type { LayoutName } from '../options/options.js';
import { layouts } from './index.js';
import type { Found, Layout, Marking } from './layout.js';

/** Finds what `part` stands for when it is read, because a file may be named after its patient and options are stored. */
export class Parts {
  private readonly found = new Map<string, Promise<Found>>();
  private readonly flattened = new Map<Found, ReturnType<NonNullable<Layout['flatten']>>>();

  constructor(private readonly tables: Tables) {}

  /** The files of any location, with a `part` or without. */
  async files(location: Location): Promise<string[]> {
    if (location.part === undefined) return filesOf(location);
    const { found, table } = await this.find(location);
    return found.get(table)!;
  }

  /** The rows of a part whose files are no tables as they stand. */
  async flat(location: Location, marking: Marking): Promise<Relation | undefined> {
    if (location.part === undefined) return undefined;
    const { layout, found, table } = await this.find(location);
    if (!layout.flatten) return undefined;
    const rowsOf = await remember(this.flattened, found, () => layout.flatten!(found, this.tables, marking));
    const { columns, ...rows } = rowsOf(table);
    return { header: new Header(nameOf(location), columns), ...rows };
  }

  private async find({ path, part }: Location) {
    const [name, table] = part!.split('/') as [LayoutName, string];
    const [folder] = listOf(path);
    const layout = layouts[name];
    const found = await remember(this.found, `${name} ${folder}`, async () =>
      layout.find(listFiles(folder).readable, folder),
    );
    if (!found.has(table)) throw new InputError(`${folder} has no table ${table} of ${layout.title}.`);
    return { layout, found, table };
  }
}
