import { bareCode, conceptKey, parentOf, systemOf } from '@medvec/codes';
import { aboveLastDetail } from './gem-residuals.js';

// Common codes that no rule can settle, since the last GEM is final. All are model-labelled, from the names of each
// code and its targets. An entry is a code, then what it becomes.

const toIcd10 = [
  // One alternative is the same thing, and its number does not show it.
  `008.45 A04.72, 112.0 B37.0, 211.3 D12.6, 261 E41, 272.4 E78.5, 305.90 F19.10, 348.39 G93.49, 401.9 I10,
  427.81 I49.5, 427.89 I49.8, 435.9 G45.9, 453.41 I82.4Y9, 453.42 I82.4Z9, 515 J84.10, 518.81 J96.00, 556.9 K51.90,
  560.1 K56.0, 571.5 K74.60, 682.6 L03.119, 715.90 M19.90, 770.89 P28.89, 779.89 P96.89, 784.0 R51, 786.52 R07.1,
  787.20 R13.10, 787.91 R19.7, 788.99 R39.89, 790.6 R79.89, V45.4 Z98.1, V45.89 Z98.890`,
  // The ancestor of most alternatives, or of some, is the same thing.
  `250.12 E11.1, 289.81 D68.5, 427.69 I49.4, 518.0 J98.1, 535.50 K29, 642.31 O13, 648.81 O99.81, 682.0 L03.21,
  738.4 M43.1, 780.79 R53, 998.59 T81.4`,
  // Every target says more than the code does.
  `079.99 B34.9, 250.42 E11.2 E11.65, 274.00 M10.9, 292.81 292.81, 294.9 F09, 296.50 F31, 339.3 G44.4, 362.01 362.01,
  425.9 I42.9, 453.9 I82.9, 511.9 J90, 710.0 M32.9, 715.16 M17, 721.3 M47.81, 722.6 722.6, 850.9 S06.0,
  879.8 879.8, E849.0 Y92.009, E849.7 Y92, E885.9 W01, E888.0 E888.0, E888.1 E888.1, E906.3 E906.3, V15.41 Z91.4,
  V56.0 Z49, V60.2 Z59, V62.4 Z60, V65.42 Z71`,
  `823.80 S82, 823.81 S82, 873.54 S01, 978.1 T50.A9, 978.2 T50.A9, 978.3 T50.A9, 978.4 T50.A9, 978.5 T50.A9`,
];

const toIcd9 = [
  `F32.9 311, I11.0 402.91, I12.0 403.91, I13.0 404.91, I25.10 414.01, J44.9 496, J90 511.9, J96.00 518.81,
  J96.01 518.81, J96.02 518.81, J96.20 518.84, J96.21 518.84, J96.22 518.84, K75.81 571.8`,
];

/** Targets that the GEM gives alone although they name a side or a trimester, which the ICD-9 code does not. */
const tooParticular = new Set(
  `D24.1 H02.36 H02.66 H05.53 H10.13 H10.33 H11.33 H17.03 H17.13 H18.13 H20.13 H20.23 H21.03 H21.43 H27.03 H30.23
  H30.93 H31.101 H33.23 H33.43 H34.13 H35.23 H43.03 H43.13 H43.23 H52.03 H52.13 H57.13 H61.23 H61.93 H62.8X1 H66.13
  H66.23 H71.03 H71.13 H71.23 H71.33 H71.93 H73.93 H80.03 H80.13 H80.23 H80.83 H80.93 H81.13 H81.23 H91.13 H91.23
  H93.93 H95.03 M84.421D M84.431D M86.642 O09.211 O09.291 O09.511 O09.521 O09.611 O09.621 O31.11X0 O43.011`.split(/\s+/),
);

function readingsOf(from: string, to: string, table: string[]): [string, string[]][] {
  return table.join(',').split(',').map((entry) => {
    const [code, ...targets] = entry.trim().split(/\s+/);
    const keys = targets.map((target) => conceptKey(target === code ? from : to, target));
    return [`${conceptKey(from, code)} ${to}`, keys];
  });
}

const readings = new Map([...readingsOf('ICD9CM', 'ICD10CM', toIcd10), ...readingsOf('ICD10CM', 'ICD9CM', toIcd9)]);

/** What a code becomes whatever the records and names are, if it is one of those settled here. */
export function settledReading(key: string, offered: readonly string[]): string[] | undefined {
  const [first] = offered;
  if (offered.length === 1 && systemOf(first) === 'ICD10CM' && tooParticular.has(bareCode(first)))
    return [aboveLastDetail(first)];
  // An earlier edition has a code that was later split.
  return readings
    .get(`${key} ${systemOf(first)}`)
    ?.map((target) => offered.find((code) => code === parentOf(target)) ?? target);
}
