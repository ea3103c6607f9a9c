import { bareCode, systemOf } from '@medvec/codes';

/** A key's code. Claims hold ICD's codes without their dot, but in any other system a dot is part of the code. */
export function writtenCode(key: string, { undotted = false }: { undotted?: boolean }): string {
  return undotted && /^ICD/i.test(systemOf(key)) ? bareCode(key).replace(/^(\w+)\./, '$1') : bareCode(key);
}
