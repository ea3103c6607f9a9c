import type { Header } from './header.js';

export const idWord = '(id|key|no|nr|nbr|num|number|ident|identifier|sk|[gu]?uid|ref|hash|token)';
const personWord =
  '(patient|pat|pt|person|pers|subject|subj|participant|member|mbr|bene|beneficiary|enrol+(ee)?|client|desynpuf)';
/** The surest first. */
const patientWords = [
  new RegExp(`^${personWord}( ?${idWord})?$`),
  /^(mrn|medical record (number|no)|empi|mbi|hicn|nhs (number|no)|usubjid|dupersid|eid|pid)$/,
  new RegExp(`\\b${personWord}( \\w+)? ?${idWord}$`),
];
export const encounterWords =
  /\b(visit|enc|encounter|admission|hadm|discharge|stay|claim|clm|account|acct|control|csn)\b/;
const encounterId = new RegExp(`${encounterWords.source} ?${idWord}$|^(encounter|csn)$`);
const personsName = new RegExp(`^${personWord} ?name$`);

/** `ICD9_dgnsCd_1` as `icd 9 dgns cd 1`. */
export function columnWords(name: string): string {
  const spaced = name.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase();
  return (spaced.match(/\p{L}+|\d+/gu) ?? []).join(' ');
}

/** Of these columns, the one whose name most surely says that it holds patients' ids. */
export function patientColumn(columns: readonly string[]): string | undefined {
  const possible = columns.filter((name) => !encounterWords.test(columnWords(name)));
  return patientWords.flatMap((pattern) => possible.filter((name) => pattern.test(columnWords(name))))[0];
}

/** The column that shows a table to be patients' records, and whether patients can be counted by it. */
export interface RecordsColumn {
  name: string;
  countsPatients: boolean;
}

/**
 * @param used The columns that an option has given another role.
 * @param known What the experiment's other tables call their patients.
 */
export function recordsColumn(
  header: Header,
  used: readonly string[],
  known: readonly string[] = [],
): RecordsColumn | undefined {
  // In MedDRA, PT is the preferred term.
  const free = header.columns.filter(
    (name) => !used.includes(name) && !/^pt( name)?$/.test(columnWords(name)),
  );
  const patient = known.flatMap((name) => header.find(name)).find((name) => free.includes(name));
  const name = patient ?? patientColumn(free);
  if (name !== undefined) return { name, countsPatients: true };
  const other = free.find((name) =>
    [encounterId, personsName].some((words) => words.test(columnWords(name))),
  );
  return other === undefined ? undefined : { name: other, countsPatients: false };
}

/** pandas writes id 7 as 7.0 in a table where the column has a gap, and as 7 in the others. */
export function patientId(cell: string): string {
  return cell.trim().replace(/^(\d+)\.0$/, '$1');
}

/** An id without what one export adds and another drops: letter case, punctuation and leading zeros. */
export function bareId(id: string): string {
  return id
    .toLowerCase()
    .replace(/[-_., "'=]/g, '')
    .replace(/^(\D*)0*/, '$1');
}
