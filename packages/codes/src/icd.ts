import { withPlaceholders } from './placeholders.js';
import {
  beforeDot,
  malformed,
  missing,
  withDot,
  zerosDropped,
  type CodeSystem,
  type Reading,
} from './reading.js';

/** External causes run from E000 to E030 and from E800 on, so `E119` can only be ICD-10's E11.9. */
const icd9Diagnosis = /^(\d{3}|V\d{2})\.?(\d{0,2})$|^(E(?:0[0-2]\d|030|[89]\d\d))\.?(\d?)$/;
const icd9Procedure = /^(\d{2})\.?(\d{0,2})$/;
const icd10Diagnosis = /^([A-Z]\d[0-9A-Z]|QA\d)\.?([0-9A-Z]{0,4})$/;
/** Seven characters, or the three of a table. I and O are never used. */
const icd10Procedure = /^[0-9B-DF-HX][0-9A-HJ-NP-Z]{2}([0-9A-HJ-NP-Z]{4})?$/;

/** NCHS fills a short code out to the width of its field with dashes. */
function unpadded(text: string): string {
  return text.replace(/-{1,4}$/, '');
}

/** A number whose category is too short. Its dot, or its column's, shows where the zeros stood. */
function restoreZeros(text: string, width: number, dotted: boolean): Reading | undefined {
  const [, category, dot, detail] = /^(\d+)(\.(\d{0,2}))?$/.exec(text) ?? [];
  if (!category || category.length >= width) return undefined;
  if (/^0+$/.test(category) && !Number(detail)) return missing;
  return dot || dotted ? withDot(category.padStart(width, '0'), detail) : zerosDropped;
}

export const icd9cm: CodeSystem = {
  name: 'ICD9CM',
  aliases: /^icd0?9(cm)?(cm|dx|diag(nos[ie]s)?)$/,
  read(padded, dotted) {
    const text = unpadded(padded);
    if (/^0+(\.0*)?$/.test(text)) return missing;
    const match = icd9Diagnosis.exec(text);
    if (match) return withDot(match[1] ?? match[3], match[2] ?? match[4]);
    return (
      restoreZeros(text, 3, dotted) ??
      (icd10Diagnosis.test(text) ? { problem: 'looks like ICD-10' } : malformed)
    );
  },
  category: beforeDot,
};

export const icd9Proc: CodeSystem = {
  name: 'ICD9Proc',
  aliases: /^icd0?9(cm)?(pcs|px|pr|sg|proc(edures?|s)?|vol(ume)?3)$/,
  read(padded, dotted) {
    const text = unpadded(padded);
    if (/^0{3,}$/.test(text)) return missing;
    const match = icd9Procedure.exec(text);
    if (match) return withDot(match[1], match[2]);
    const isIcd10 = text.length === 7 && icd10Procedure.test(text);
    return restoreZeros(text, 2, dotted) ?? (isIcd10 ? { problem: 'looks like ICD-10' } : malformed);
  },
  category: beforeDot,
};

export const icd10cm: CodeSystem = {
  name: 'ICD10CM',
  aliases: /^icd10cm(dx|diag(nos[ie]s)?)$/,
  read(padded) {
    const text = unpadded(padded);
    const match = icd10Diagnosis.exec(text);
    if (match) return withDot(match[1], withPlaceholders(match[1], match[2]));
    return icd9Diagnosis.test(text) ? { problem: 'looks like ICD-9' } : malformed;
  },
  category: beforeDot,
};

/** WHO's own edition. */
export const icd10: CodeSystem = {
  name: 'ICD10',
  aliases: /^(whoicd10|icd10who)$/,
  read(marked) {
    // A dagger marks a cause and an asterisk its manifestation. The NHS writes them as D and A, in sixth place.
    const text = unpadded(marked.replace(/ ?[†+*]$|(?<=^\w{4}[ -])[DA]$/, '').trim());
    // The NHS also pads a category to four characters with an X.
    const match = /^([A-Z]\d\d)\.?(?:X|(\d|[\dX]\d))?$/.exec(text);
    if (match) return withDot(match[1], match[2]);
    if (icd9Diagnosis.test(text)) return { problem: 'looks like ICD-9' };
    return icd10Diagnosis.test(text) ? { problem: 'looks like ICD-10-CM' } : malformed;
  },
  category: beforeDot,
};

export const icd10pcs: CodeSystem = {
  name: 'ICD10PCS',
  aliases: /^icd10(px|pr|proc(edures?|s)?)$/,
  read(text) {
    if (icd10Procedure.test(text)) return { code: text };
    return icd9Procedure.test(text) ? { problem: 'looks like ICD-9' } : malformed;
  },
  category: (code) => code.slice(0, 3),
};
