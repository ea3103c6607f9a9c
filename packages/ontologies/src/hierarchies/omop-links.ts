import { bareCode, canonicalKey, canonicalSystem, conceptKey, systemOf } from '@medvec/codes';
import { InputError, remember } from '@medvec/core';
import { expandPath, quoteName, type Table, type Tables } from '@medvec/tables';
import { openAthenaTable } from '../athena.js';
import type { FileOf } from '../options.js';
import type { ReadingServices } from '../services.js';
import type { Link } from './link-table.js';

const ancestorColumns = ['descendant_concept_id', 'ancestor_concept_id'];
const relationshipColumns = ['concept_id_1', 'concept_id_2', 'relationship_id'];
const conceptColumns = ['concept_id', 'vocabulary_id', 'concept_code'];
/** The system of a concept that is known only by its id. */
const byId = 'OMOP';

const has = (table: Table, columns: string[]) => columns.every((column) => table.find(column).length > 0);

export async function isOmopHierarchy({ path }: FileOf<'hierarchy'>, { tables }: ReadingServices) {
  const table = await tables.open(path);
  return has(table, ancestorColumns) || has(table, relationshipColumns);
}

/** The links of CONCEPT_ANCESTOR or CONCEPT_RELATIONSHIP that lie above the wanted keys. */
export async function readOmopLinks(
  { path, concepts }: FileOf<'hierarchy'>,
  wanted: ReadonlySet<string>,
  { tables }: ReadingServices,
): Promise<Link[]> {
  const keyOf = new Map(
    [...wanted].filter((key) => systemOf(key) === byId).map((key) => [bareCode(key), key]),
  );
  if (!concepts && keyOf.size === 0)
    throw new InputError(`${path} holds only ids. Give OMOP's CONCEPT table too, as \`concepts\`.`);
  const systems = new Set([...wanted].map(systemOf));
  const isWanted = new Map<string, boolean>();
  await forEachConcept(concepts, tables, (id, vocabulary, code) => {
    if (!remember(isWanted, vocabulary, () => systems.has(canonicalSystem(vocabulary)))) return;
    const key = keyFrom(vocabulary, code);
    if (wanted.has(key) && !keyOf.has(id)) keyOf.set(id, key);
  });

  const links = await linksFrom(await tables.open(path), [...keyOf.keys()], 'up', tables);
  const unnamed = new Set(links.map(([, parent]) => parent).filter((id) => !keyOf.has(id)));
  await forEachConcept(concepts, tables, (id, vocabulary, code) => {
    if (unnamed.has(id)) keyOf.set(id, keyFrom(vocabulary, code));
  });
  const nodeOf = (id: string) => keyOf.get(id) ?? conceptKey(byId, id);
  return links.map(([child, parent]) => [nodeOf(child), nodeOf(parent)]);
}

function keyFrom(vocabulary: string, code: string): string {
  return canonicalKey(code, vocabulary) ?? conceptKey(vocabulary, code);
}

async function forEachConcept(
  pattern: string | undefined,
  tables: Tables,
  visit: (id: string, vocabulary: string, code: string) => void,
): Promise<void> {
  for (const path of pattern ? expandPath(pattern) : []) {
    const table = await openAthenaTable(path, conceptColumns, tables);
    for await (const rows of table.batches(conceptColumns))
      for (const { cells } of rows) visit(cells[0], cells[1], cells[2]);
  }
}

/**
 * The pairs of a child's and a parent's id that lie above or below these. CONCEPT_ANCESTOR lists every ancestor, and
 * all are taken, since an extract may lack those between.
 */
export async function linksFrom(
  table: Table,
  ids: string[],
  way: 'up' | 'down',
  tables: Tables,
): Promise<Link[]> {
  const [all, starts] = [
    tables.uniqueName('links'),
    await tables.load(
      { id: 'VARCHAR' },
      ids.map((id) => [id]),
    ),
  ];
  await tables.run(`CREATE TABLE ${all} AS ${await selectLinks(table)}`);
  if (table.ragged.count > 0)
    throw table.fault(
      table.ragged.lines[0],
      'This row has too few or too many cells. Mend it, or remove it.',
    );
  const [{ faulty }] = await tables.query<{ faulty: number }>(
    `SELECT count(*) AS faulty FROM ${all} WHERE child IS NULL OR parent IS NULL`,
  );
  if (faulty > 0) throw new InputError(`${table.path} has concept ids that are empty or not whole numbers.`);

  const links: Link[] = [];
  const [near, far] = way === 'up' ? ['child', 'parent'] : ['parent', 'child'];
  const reachable = `
    WITH RECURSIVE reached(id) AS (
      SELECT TRY_CAST(id AS BIGINT) FROM ${starts} UNION SELECT ${far} FROM ${all} JOIN reached ON ${near} = id)
    SELECT DISTINCT child::VARCHAR, parent::VARCHAR FROM ${all} JOIN reached ON ${near} = id
    WHERE child <> parent ORDER BY 1, 2`;
  for await (const rows of tables.stream<Link>(reachable)) links.push(...rows);
  for (const name of [all, starts]) await tables.run(`DROP TABLE ${name}`);
  return links;
}

async function selectLinks(table: Table): Promise<string> {
  const text = (column: string) => `trim(${quoteName(table.column(column))})`;
  // A cast alone would take 4.03E+07 for an id.
  const id = (column: string) => `TRY_CAST(regexp_extract(${text(column)}, '^(\\d+)(\\.0*)?$', 1) AS BIGINT)`;
  const from = await table.relation();
  if (has(table, ancestorColumns)) {
    const [child, parent] = ancestorColumns.map(id);
    return `SELECT ${child} AS child, ${parent} AS parent FROM ${from}`;
  }
  const [first, second, relation] = [id('concept_id_1'), id('concept_id_2'), text('relationship_id')];
  const isValid = has(table, ['invalid_reason'])
    ? `coalesce(${text('invalid_reason')}, '') NOT IN ('D', 'U')`
    : 'true';
  return `
    SELECT if(${relation} = 'Is a', ${first}, ${second}) AS child, if(${relation} = 'Is a', ${second}, ${first}) AS parent
    FROM ${from} WHERE ${relation} IN ('Is a', 'Subsumes') AND ${isValid}`;
}
