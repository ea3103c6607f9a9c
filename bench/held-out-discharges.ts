import { join } from 'node:path';
import { createTables, writeDelimited } from '@medvec/tables';

/** NHDS as a source with every fifth discharge held out, and tables of who died and of age and sex. `fifths` lists other discharges. */
export async function heldOutDischarges(path: string, folder: string) {
  const tables = createTables({ scratch: folder, threads: 1 });
  const columns = ['id', 'dc_status', 'age', 'age_unit', 'sex'];
  const rows: string[][] = [];
  for await (const { cells } of (await tables.open(path)).rows(columns)) rows.push(cells);
  await tables.close();

  async function fifths(...wanted: number[]) {
    const file = join(folder, `fifths-${wanted.join('')}.csv`);
    await writeDelimited(
      file,
      ['patient'],
      rows.flatMap(([id], row) => (wanted.includes(row % 5) ? [[id]] : [])),
    );
    return { path: file };
  }
  const outcomes = { path: join(folder, 'deaths.csv') };
  const stated = rows.filter(([, status]) => status !== 'not_stated');
  await writeDelimited(
    outcomes.path,
    ['patient', 'outcome'],
    stated.map(([id, status]) => [id, status === 'dead']),
  );
  const covariates = { path: join(folder, 'people.csv'), columns: ['age', 'sex'] };
  await writeDelimited(
    covariates.path,
    ['patient', ...covariates.columns],
    rows.map(([id, , age, unit, sex]) => [id, unit === 'years' ? age : 0, sex]),
  );
  const codes = [
    { system: 'ICD9CM', columns: 'dx??' },
    { system: 'ICD9Proc', columns: 'pc??' },
  ];
  const source = {
    use: 'claims' as const,
    tables: [{ path, patient: 'id', codes }],
    holdOut: await fifths(0),
  };
  return { source, outcomes, covariates, fifths };
}
