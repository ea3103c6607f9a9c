import { Gate, message, systemOf, total, type Log } from '@medvec/sdk';
import type { ClaimsOptions } from '../options/options.js';
import type { Store, StoredRows } from './store.js';
import type { CodedRows } from './read-table.js';

/** Gives each system's name as it may be stored. A stray cell in a column of systems may hold anything. */
export async function gateSystems<Rows extends StoredRows>(
  tables: CodedRows<Rows>[],
  recoded: Map<string, string[]>,
  { minPatients }: ClaimsOptions,
  { store, log }: { store: Store<Rows>; log: Log },
): Promise<(system: string) => string> {
  const gate = new Gate(minPatients);
  if (gate.passes(1)) return (system) => system;
  const declared = new Set(tables.flatMap((table) => table.declared));
  for (const [key, targets] of recoded)
    for (const target of targets) if (systemOf(target) !== systemOf(key)) declared.add(systemOf(target));
  const counted = await store.countPatients(
    tables.map(({ rows, recorded }) => ({ rows, values: recorded })),
    minPatients,
  );
  const names = [...counted.keys()].filter((name) => !gate.passes(counted.get(name)!) && !declared.has(name));
  if (names.length > 0) {
    log.warn(
      message`The records name ${total(names.length, 'system')} in fewer patients than \`minPatients\`, counted as "${Gate.otherSystem}".`,
    );
    log.detail(`For example: ${names.slice(0, 3).join(', ')}`);
  }
  const hidden = new Set(names);
  return (system) => (hidden.has(system) ? Gate.otherSystem : system);
}
