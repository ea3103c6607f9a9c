import { bareCode, systemOf } from '@medvec/codes';
import type { Tables } from '@medvec/tables';
import { cuiKey, isSuppressed, readUmls, sourceKey } from './umls.js';

/** These keys, or every code of these systems. */
export type Wanted = readonly string[] | { systems: readonly string[] };

/** The kinds of term by which the sources name their own codes. */
const preferredTerms = ['PT', 'HT', 'LC', 'IN', 'SCD', 'SBD'];

/**
 * The English names in MRCONSO of these CUIs and codes: a current one before any that is suppressed or
 * obsolete, then a preferred one, and of equals the first by spelling.
 */
export async function readPreferredNames(
  path: string,
  wanted: Wanted,
  tables: Tables,
): Promise<Map<string, string>> {
  const best = new Map<string, { name: string; rank: number }>();
  const offer = (key: string | undefined, name: string, rank: number) => {
    if (!key || ('systems' in wanted && !wanted.systems.includes(systemOf(key)))) return;
    const held = best.get(key);
    if (!held || (held.rank === rank ? name < held.name : rank < held.rank)) best.set(key, { name, rank });
  };

  const codes = await tables.load(
    { code: 'VARCHAR' },
    ('systems' in wanted ? [] : wanted).map((key) => [bareCode(key)]),
  );
  const select = ['CUI', 'STR', 'TS || STT || ISPREF', 'SAB', 'TTY', 'CODE', 'SUPPRESS'];
  const where = `LAT = 'ENG' AND ${'systems' in wanted ? 'true' : `(CUI IN (FROM ${codes}) OR CODE IN (FROM ${codes}))`}`;
  for await (const rows of readUmls(path, 'MRCONSO', { select, where }, tables)) {
    for (const [cui, name, status, source, termType, code, suppress] of rows) {
      const rank = (isPreferred: boolean) => 2 * Number(isSuppressed(suppress)) + Number(!isPreferred);
      offer(cuiKey(cui), name, rank(status === 'PPFY'));
      offer(sourceKey(source, code), name, rank(preferredTerms.includes(termType)));
    }
  }
  await tables.run(`DROP TABLE ${codes}`);
  return new Map([...best].map(([key, { name }]) => [key, name]));
}
