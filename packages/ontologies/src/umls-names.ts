import { bareCode } from '@medvec/codes';
import type { Tables } from '@medvec/tables';
import { cuiKey, readUmls, sourceKey } from './umls.js';

/** The kinds of term by which the sources name their own codes. */
const preferredTerms = ['PT', 'HT', 'LC', 'IN', 'SCD', 'SBD'];

/** The English names in MRCONSO of these CUIs and codes: a preferred one, and of equals the first by spelling. */
export async function readPreferredNames(
  path: string,
  keys: readonly string[],
  tables: Tables,
): Promise<Map<string, string>> {
  const best = new Map<string, { name: string; isPreferred: boolean }>();
  const offer = (key: string | undefined, name: string, isPreferred: boolean) => {
    if (!key) return;
    const held = best.get(key);
    if (!held || (held.isPreferred === isPreferred ? name < held.name : isPreferred))
      best.set(key, { name, isPreferred });
  };

  const wanted = await tables.load(
    { code: 'VARCHAR' },
    keys.map((key) => [bareCode(key)]),
  );
  const select = ['CUI', 'STR', 'TS || STT || ISPREF', 'SAB', 'TTY', 'CODE'];
  const where = `LAT = 'ENG' AND (CUI IN (FROM ${wanted}) OR CODE IN (FROM ${wanted}))`;
  for await (const rows of readUmls(path, 'MRCONSO', { select, where }, tables)) {
    for (const [cui, name, status, source, termType, code] of rows) {
      offer(cuiKey(cui), name, status === 'PPFY');
      offer(sourceKey(source, code), name, preferredTerms.includes(termType));
    }
  }
  await tables.run(`DROP TABLE ${wanted}`);
  return new Map([...best].map(([key, { name }]) => [key, name]));
}
