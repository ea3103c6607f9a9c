/** CPT is level I of HCPCS. Claims hold both levels in one column, under either name. */
const hcpcsLevels = ['CPT4', 'HCPCS'];

/** `SYSTEM:code`, from a code that is already canonical. As in OMOP, a code's form tells its level of HCPCS. */
export function conceptKey(system: string, code: string): string {
  return `${hcpcsLevels.includes(system) ? hcpcsLevels[/^\d/.test(code) ? 0 : 1] : system}:${code}`;
}

/** Whether a column of this system can hold the key. */
export function isOfSystem(key: string, system: string): boolean {
  return conceptKey(system, bareCode(key)) === key;
}

/** The system of a key, or `''` for a plain word. */
export function systemOf(key: string): string {
  return key.slice(0, Math.max(0, key.indexOf(':')));
}

/** The key without its system. */
export function bareCode(key: string): string {
  return key.slice(key.indexOf(':') + 1);
}
