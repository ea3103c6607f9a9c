import { countOf, Gate, systemOf } from '@medvec/core';
import type { ClaimsOptions } from './options.js';
import type { Services } from './read-events.js';
import type { SurveyedTable } from './survey-table.js';

/** Gives each system's name as it may be stored. A stray cell in a column of systems may hold anything. */
export async function gateSystems(
  tables: SurveyedTable[],
  recoded: Map<string, string[]>,
  { minPatients }: ClaimsOptions,
  { engine, log }: Services,
): Promise<(system: string) => string> {
  const gate = new Gate(minPatients);
  const selects = [];
  const declared = new Set(tables.flatMap(({ systems }) => systems));
  for (const [key, targets] of recoded)
    for (const target of targets) if (systemOf(target) !== systemOf(key)) declared.add(systemOf(target));
  for (const { cells, told } of tables) {
    if (told.length === 0 || gate.passes(1)) continue;
    const names = await engine.load({ slot: 'VARCHAR', cell: 'VARCHAR', name: 'VARCHAR' }, told);
    selects.push(`SELECT name, patient FROM (${cells}) AS cells JOIN ${names} USING (slot, cell)`);
  }
  if (selects.length === 0) return (system) => system;

  const counted = await engine.query<{ name: string; patients: number }>(
    `SELECT name, count(DISTINCT patient) AS patients FROM (${selects.join(' UNION ALL ')}) GROUP BY 1 ORDER BY 1`,
  );
  const rare = counted.filter(({ name, patients }) => !gate.passes(patients) && !declared.has(name));
  const names = rare.map(({ name }) => name);
  if (names.length > 0) {
    log.warn(
      `The records name ${countOf(names.length, 'system')} in fewer patients than \`minPatients\`, counted as "${Gate.otherSystem}".`,
    );
    log.detail(`For example: ${names.slice(0, 3).join(', ')}`);
  }
  const hidden = new Set(names);
  return (system) => (hidden.has(system) ? Gate.otherSystem : system);
}
