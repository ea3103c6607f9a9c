import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError } from '@medvec/core';
import { firstLinesOf, quoteName, type Tables } from '@medvec/tables';

/** SNOMED CT's files: how their names start, their folder from that of the concepts, and the columns that are read. */
const components = {
  Concept: { prefix: 'sct2_Concept_', folder: '.', columns: ['definitionStatusId'] },
  Description: {
    prefix: 'sct2_Description_',
    folder: '.',
    columns: ['conceptId', 'languageCode', 'typeId', 'term'],
  },
  Relationship: {
    prefix: 'sct2_Relationship_',
    folder: '.',
    columns: ['sourceId', 'destinationId', 'typeId'],
  },
  Language: {
    prefix: 'der2_cRefset_Language',
    folder: '../Refset/Language',
    columns: ['refsetId', 'referencedComponentId', 'acceptabilityId'],
  },
  Association: {
    prefix: 'der2_cRefset_Association',
    folder: '../Refset/Content',
    columns: ['refsetId', 'referencedComponentId', 'targetComponentId'],
  },
};

export type Component = keyof typeof components;

const state = ['id', 'effectiveTime', 'active'];

async function headerOf(path: string): Promise<string[]> {
  return ((await firstLinesOf(path))[0] ?? '').split('\t');
}

export async function isRf2File(path: string): Promise<boolean> {
  return /^x?sct2_/i.test(basename(path)) || (await headerOf(path)).slice(0, 3).join() === state.join();
}

/** The files of the release that one of them belongs to. */
export class Rf2Release {
  private readonly type: string;

  constructor(
    private readonly path: string,
    private readonly tables: Tables,
  ) {
    this.type = /Snapshot|Full|Delta/.exec(basename(path))?.[0] ?? '';
    if (this.type !== 'Delta') return;
    throw new InputError(
      `${path} holds only what has changed since the last release. Give the Snapshot's file.`,
      {
        option: ['path'],
      },
    );
  }

  /** Of several, the one of the same edition and date. */
  async find(component: Component): Promise<string | undefined> {
    const { prefix, folder, columns } = components[component];
    const header = await headerOf(this.path);
    const isOne = (name: string) => name.replace(/^x/, '').toLowerCase().startsWith(prefix.toLowerCase());
    if (isOne(basename(this.path)) || columns.every((column) => header.includes(column))) return this.path;
    const here = dirname(this.path);
    const found = [...new Set([here, join(here, folder)])]
      .filter((place) => existsSync(place))
      .flatMap((place) =>
        readdirSync(place)
          .sort()
          .map((name) => join(place, name)),
      )
      .filter((path) => isOne(basename(path)) && basename(path).includes(this.type));
    const editionOf = (path: string) => /_[^_]+_\d{8}/.exec(basename(path))?.[0];
    const own = found.filter((path) => editionOf(path) === editionOf(this.path));
    const choices = own.length > 0 ? own : found;
    return choices.find((path) => /-en[-_]/.test(basename(path))) ?? choices[0];
  }

  async need(component: Component, option = 'path'): Promise<string> {
    const found = await this.find(component);
    if (found) return found;
    throw new InputError(
      `SNOMED CT needs the release's ${components[component].prefix}${this.type} file, in the same folder as ${this.path}.`,
      { option: [option] },
    );
  }

  /** Calls `visit` with the latest state of each row, in order of id. A Full release has every earlier one too. */
  async read(
    path: string,
    component: Component,
    visit: (id: string, isActive: boolean, cells: string[]) => void,
  ) {
    const wanted = [...state, ...components[component].columns];
    const table = await this.tables.open(path, { expect: wanted, delimiter: '\t', quoted: false });
    const cells = wanted.map((name) => `coalesce(trim(${quoteName(table.column(name, ['path']))}), '')`);
    const select = `SELECT ${cells.join(', ')} FROM ${await table.relation()} ORDER BY 1, 2 DESC, 3`;
    let last: string | undefined;
    for await (const rows of this.tables.stream<string[]>(select)) {
      for (const [id, time, active, ...rest] of rows) {
        if (!/^[\w-]+$/.test(id) || !/^\d{8}$/.test(time) || !/^[01]$/.test(active)) {
          throw new InputError(
            `${path} has a row that starts "${[id, time, active].join(' ')}", not with an id, a date and 0 or 1. ` +
              'Was it saved by a spreadsheet? Use the file as it was published.',
            { option: ['path'] },
          );
        }
        if (id !== last) visit(id, active === '1', rest);
        last = id;
      }
    }
    if (table.ragged.count > 0)
      throw table.fault(
        table.ragged.lines[0],
        'This row has too few or too many cells. Was the file cut short?',
        ['path'],
      );
  }
}
