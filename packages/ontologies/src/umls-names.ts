import { bareCode, systemOf } from '@medvec/codes';
import type { Tables } from '@medvec/tables';
import { cuiKey, readUmls, sourceKey } from './umls.js';

/** These keys, or every code of these systems. */
export type Wanted = readonly string[] | { systems: readonly string[] };

/** The kinds of term by which the sources name their own codes. */
const preferredTerms = ['PT', 'HT', 'LC', 'IN', 'SCD', 'SBD'];

/** The English names in MRCONSO of these CUIs and codes: a preferred one, and of equals the first by spelling. */
export async function readPreferredNames(
  path: string,
  wanted: Wanted,
  tables: Tables,
): Promise<Map<string, string>> {
  const best = new Map<string, { name: string; isPreferred: boolean }>();
  const offer = (key: string | undefined, name: string, isPreferred: boolean) => {
    if (!key || ('systems' in wanted && !wanted.systems.includes(systemOf(key)))) return;
    const held = best.get(key);
    if (!held || (held.isPreferred === isPreferred ? name < held.name : isPreferred))
      best.set(key, { name, isPreferred });
  };

  const codes = await tables.load(
    { code: 'VARCHAR' },
    ('systems' in wanted ? [] : wanted).map((key) => [bareCode(key)]),
  );
  const select = ['CUI', 'STR', 'TS || STT || ISPREF', 'SAB', 'TTY', 'CODE'];
  const where = `LAT = 'ENG' AND ${'systems' in wanted ? 'true' : `(CUI IN (FROM ${codes}) OR CODE IN (FROM ${codes}))`}`;
  for await (const rows of readUmls(path, 'MRCONSO', { select, where }, tables)) {
    for (const [cui, name, status, source, termType, code] of rows) {
      offer(cuiKey(cui), name, status === 'PPFY');
      offer(sourceKey(source, code), name, preferredTerms.includes(termType));
    }
  }
  await tables.run(`DROP TABLE ${codes}`);
  return new Map([...best].map(([key, { name }]) => [key, name]));
}
