import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { canonicalSystem, knownSystems, unclearSystem } from './system-names.js';
import { canonicalKey, categoryOf, currentKey, readCode } from './systems.js';

const seeded = { seed: 1, numRuns: 200 };

describe('one code', () => {
  test.each([
    ['ICD9CM', ['25000', '250.00', ' 25000 ', '="25000"', "'25000"], '250.00'],
    ['ICD9CM', ['4019-', '4019', '401.9'], '401.9'],
    ['ICD9CM', ['v5869', 'V58.69'], 'V58.69'],
    ['ICD9CM', ['E8497', 'e849.7'], 'E849.7'],
    ['ICD9CM', ['042', '042--', '042.'], '042'],
    ['ICD9CM', ['0042'], '004.2'],
    ['ICD9CM', ['01882'], '018.82'],
    ['ICD9CM', ['1882'], '188.2'],
    ['ICD9CM', ['38.9'], '038.9'],
    ['ICD9CM', ['3606'], '360.6'],
    ['ICD9CM', ['E895'], 'E895'],
    ['ICD9Proc', ['3606', '36.06'], '36.06'],
    ['ICD9Proc', ['0066', '0.66'], '00.66'],
    ['ICD10CM', ['E895'], 'E89.5'],
    ['ICD10CM', ['s72001a', 'S72.001A'], 'S72.001A'],
    ['ICD10CM', ['C7A010'], 'C7A.010'],
    ['ICD10', ['E119', 'E11.9', 'e11.9'], 'E11.9'],
    ['ICD10', ['I10X', 'I10.X', 'I10X-', 'I10'], 'I10'],
    ['ICD10', ['A17.0†', 'A170+', 'A170 D'], 'A17.0'],
    ['ICD10', ['G01*', 'G01X A'], 'G01'],
    ['ICD10PCS', ['0dtj4zz'], '0DTJ4ZZ'],
    ['NDC', ['1234-5678-90', '01234-5678-90', '01234567890'], '01234567890'],
    ['NDC', ['12345-678-90', '12345-*678-90'], '12345067890'],
    ['NDC', ['12345-6789-0', '12345678900.0'], '12345678900'],
    ['CPT4', ['99213', '99213-25', '99213.0'], '99213'],
    ['CPT4', ['3074f'], '3074F'],
    ['HCPCS', ['j1100', 'J1100 JW'], 'J1100'],
    ['LOINC', ['4498-2', '04498-2'], '4498-2'],
    ['RxNorm', ['6809', '6809.0', '0006809'], '6809'],
    ['SNOMED', ['900000000000207008'], '900000000000207008'],
    ['CUI', ['c0007131'], 'C0007131'],
    ['Multum', [' d03807 '], 'd03807'],
    ['Mine', ['__proto__'], '__proto__'],
  ])('%s %j is %s', (system, spellings, code) => {
    for (const spelling of spellings) expect(readCode(system, spelling)).toEqual({ code });
  });

  test.each([
    ['ICD9CM', ['E11.9', 'E119', 'E1165', 'I10'], 'looks like ICD-10'],
    ['ICD9Proc', ['0DTJ4ZZ'], 'looks like ICD-10'],
    ['ICD10CM', ['25000', '401.9'], 'looks like ICD-9'],
    ['ICD10PCS', ['3606'], 'looks like ICD-9'],
    ['ICD9CM', ['38'], 'leading zeros dropped'],
    ['NDC', ['378037301'], 'leading zeros dropped'],
    ['NDC', ['1234567890'], 'ambiguous 10-digit NDC'],
    ['NDC', ['0', '00000000000'], 'missing'],
    ['NDC', ['1.23457E+10'], 'rounded by a spreadsheet'],
    ['SNOMED', ['9,00000E+17'], 'rounded by a spreadsheet'],
    ['RxNorm', ['3.6e+07', '4e+07', '3.6E7'], 'rounded by a spreadsheet'],
    ['Mine', ['3.6e+07', '1.23457E+15'], 'rounded by a spreadsheet'],
    ['ICD10', ['S72.001A', 'J45909'], 'looks like ICD-10-CM'],
    ['ICD9CM', ['250.001', 'OTHER', '2 50'], 'malformed'],
    ['ICD10PCS', ['0DTI4ZZ', '0DTJ4Z'], 'malformed'],
    ['CPT4', ['9921', '992133'], 'malformed'],
    ['LOINC', ['44982', 'Feb-98'], 'malformed'],
    ['RxNorm', ['metformin'], 'malformed'],
    ['SNOMED', ['123'], 'malformed'],
    ['CUI', ['0007131', 'C7131'], 'malformed'],
  ])('%s %j is no code: %s', (system, spellings, problem) => {
    for (const spelling of spellings) expect(readCode(system, spelling)).toEqual({ problem });
  });

  test('a mark for "no value" is missing in every system', () => {
    for (const system of [...knownSystems, 'Mine']) {
      for (const mark of [null, '', ' ', 'NA', 'null', '?', '.', 'NaN', '\\N', '-----']) {
        expect(readCode(system, mark)).toEqual({ problem: 'missing' });
      }
    }
  });
});

describe('every code', () => {
  const written = (shape) => fc.stringMatching(shape).filter((code) => /[1-9]/.test(code));

  test.each([
    ['ICD9CM', /^((\d{3}|V\d\d)(\.\d{1,2})?|E[89]\d\d(\.\d)?)$/],
    ['ICD9Proc', /^\d\d\.\d{1,2}$/],
    ['ICD10CM', /^[A-Z]\d[0-9A-Z](\.[0-9A-Z]{1,4})?$/],
  ])('of %s is the same with or without its dot, padding and capitals', (system, shape) => {
    fc.assert(
      fc.property(written(shape), (code) => {
        const bare = code.replace('.', '');
        for (const form of [
          code,
          bare,
          bare.toLowerCase(),
          ` ${bare}\t`,
          bare.padEnd(5, '-'),
          `="${code}"`,
        ]) {
          expect(readCode(system, form)).toEqual({ code });
        }
      }),
      seeded,
    );
  });

  test('of NDC is the same in each of the three layouts with hyphens', () => {
    fc.assert(
      fc.property(written(/^\d{5}-\d{4}-\d{2}$/), fc.integer({ min: 0, max: 2 }), (hyphenated, short) => {
        const parts = hyphenated.split('-');
        const padded = parts.with(short, `0${parts[short].slice(1)}`);
        fc.pre(/[1-9]/.test(padded.join('')));
        const ten = parts.with(short, parts[short].slice(1));
        expect(readCode('NDC', ten.join('-'))).toEqual({ code: padded.join('') });
        expect(readCode('NDC', ten.join('')).code).toBeUndefined();
      }),
      seeded,
    );
  });

  test('in canonical form reads as itself', () => {
    const text = fc.stringMatching(/^[CEVev]?\d{1,7}[.-]?[\dAZ]{0,4}$/);
    fc.assert(
      fc.property(text, fc.boolean(), (raw, dotted) => {
        for (const system of knownSystems) {
          const { code } = readCode(system, raw, dotted);
          if (code) expect(readCode(system, code)).toEqual({ code });
        }
      }),
      { ...seeded, numRuns: 1000 },
    );
  });
});

describe('keys', () => {
  test('a system may be spelled loosely, but is never guessed', () => {
    expect(['icd-9-cm', 'SNOMED_CT', 'cpt', 'Multum'].map(canonicalSystem)).toEqual([
      'ICD9CM',
      'SNOMED',
      'CPT4',
      'Multum',
    ]);
    expect(canonicalKey('icd9cm:25000')).toBe('ICD9CM:250.00');
    expect(canonicalKey('25000', 'ICD9CM')).toBe('ICD9CM:250.00');
    expect(canonicalKey('25000')).toBeUndefined();
  });

  test.each([
    ['SNOMED', ['SNOMED-CT', 'SNOMED CT®', 'Snowmed', 'sctid']],
    ['ICD9CM', ['ICD-9 Dx', 'ICD9MC', 'ICD.9.CM', 'icd9cm_code']],
    ['ICD9Proc', ['ICD-9 procedure', 'ICD-9-CM Vol 3']],
    ['ICD10', ['ICD-10', 'ICD-10 (WHO)']],
    ['HCPCS', ['HCPC', 'CPT/HCPCS']],
    ['LOINC', ['LIONC']],
  ])('a name that is nearly %s is taken for it', (system, names) => {
    expect(names.map(canonicalSystem)).toEqual(names.map(() => system));
  });

  test('other names stay private', () => {
    const names = 'Drug Multum Test CDT CCS NDF ICPC ICD10GM ICD-10-AM ICD11 ICDO3 ICD9ProcCN ICD10Chapter';
    for (const name of [...names.split(' '), 'RxNorm Extension']) {
      expect([canonicalKey('x', name), unclearSystem(name)]).toEqual([`${name}:x`, undefined]);
    }
  });

  test('a name that fits several gives no key, unless `system` says which', () => {
    expect(canonicalKey('ICD-9:3606')).toBeUndefined();
    expect(canonicalKey('ICD-9:3606', 'ICD9Proc')).toBe('ICD9Proc:36.06');
  });

  test.each(['CPT4', 'HCPCS'])('a code declared as %s goes to its own level', (system) => {
    const keys = ['99213', '3074f', 'j1100'].map((code) => canonicalKey(code, system));
    expect(keys).toEqual(['CPT4:99213', 'CPT4:3074F', 'HCPCS:J1100']);
  });

  test('a stored key is brought up to date, suffix and all, and no other is touched', () => {
    const old = ['HCPCS:99213', 'CPT4:J1100/high', 'ICD10:E119'];
    expect(old.map(currentKey)).toEqual(['CPT4:99213', 'HCPCS:J1100/high', 'ICD10:E11.9']);
    const kept = ['NDC:003780373', 'ICD-9:3606', 'Drug:a /b', 'ICD10:chapter', 'word'];
    expect(kept.map(currentKey)).toEqual(kept);
  });

  test("a colon may be part of a code, unless it follows a known system's name", () => {
    expect(canonicalKey('HP:0002648', 'HPO')).toBe('HPO:HP:0002648');
    expect(canonicalKey('ICD10CM:E119', 'ICD9CM')).toBe('ICD10CM:E11.9');
  });

  test('a category is the head of a code', () => {
    const keys = [
      'ICD9CM:E849.7',
      'ICD9Proc:36.06',
      'ICD10CM:E11.9',
      'ICD10PCS:0DTJ4ZZ',
      'NDC:00378037301',
      'CUI:C0007131',
    ];
    expect(keys.map(categoryOf)).toEqual([
      'ICD9CM:E849',
      'ICD9Proc:36',
      'ICD10CM:E11',
      'ICD10PCS:0DT',
      'NDC:003780373',
      undefined,
    ]);
  });
});
