import { bareCode, message, systemOf, type Log } from '@medvec/sdk';
import { knownSystems } from '@medvec/sdk/codes';
import { lostZeros, remember } from '@medvec/sdk/unstable';

/** Each column's own zeros are restored as it is read. One table may still have `065` where another has `65`. */
export function warnOfSplitCodes(keys: Iterable<string>, shown: (system: string) => string, log: Log): void {
  const codes = new Map<string, string[]>();
  for (const key of keys) remember(codes, systemOf(key), () => []).push(bareCode(key));
  for (const [system, own] of codes) {
    if (knownSystems.includes(system) || !lostZeros(own)?.size) continue;
    log.warn(
      message`Codes of ${shown(system)} seem to have lost leading zeros in one table and not in another, which splits each concept in two. Export them alike, as text, or restore the zeros with \`sql\`.`,
    );
  }
}
