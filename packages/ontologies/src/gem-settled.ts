import { categoryOf, conceptKey, parentOf, systemOf } from '@medvec/codes';
import { aboveLastDetail } from './gem-residuals.js';

// Common codes that no rule can settle, since the last GEM is final. All are model-labelled, from the names of each
// code and its targets. In the first two tables, an entry is a code, then what it becomes.

const toIcd10 = [
  // One alternative is the same thing, and its number does not show it.
  `008.45 A04.72, 112.0 B37.0, 211.3 D12.6, 261 E41, 272.4 E78.5, 305.90 F19.10, 348.39 G93.49, 401.9 I10,
  427.81 I49.5, 427.89 I49.8, 435.9 G45.9, 453.41 I82.4Y9, 453.42 I82.4Z9, 515 J84.10, 518.81 J96.00, 556.9 K51.90,
  560.1 K56.0, 571.5 K74.60, 682.6 L03.119, 715.90 M19.90, 770.89 P28.89, 779.89 P96.89, 784.0 R51, 786.52 R07.1,
  787.20 R13.10, 787.91 R19.7, 788.99 R39.89, 790.6 R79.89, V45.4 Z98.1, V45.89 Z98.890`,
  // The ancestor of most alternatives, or of some, is the same thing.
  `250.12 E11.1, 289.81 D68.5, 427.69 I49.4, 518.0 J98.1, 535.50 K29, 642.31 O13, 648.81 O99.81, 682.0 L03.21,
  738.4 M43.1, 780.79 R53, 998.59 T81.4`,
  `034.0 J02.0, 078.89 B33.8, 172.9 C43.9, 487.1 J11.1, 626.4 N92.6, 728.85 M62.83, 780.99 R68.89, 788.1 R30.0`,
  // Every target says more than the code does, and another code is the same thing.
  `079.99 B34.9, 250.42 E11.2 E11.65, 250.43 E10.2 E10.65, 274.00 M10.9, 274.01 M10.9, 294.9 F09, 339.3 G44.4,
  425.9 I42.9, 453.9 I82.9, 511.9 J90, 581.1 N04.2, 710.0 M32.9, 721.3 M47.81, 850.9 S06.0,
  E849.0 Y92.009, E885.9 W01`,
];

const toIcd9 = [
  `F32.9 311, I11.0 402.91, I12.0 403.91, I13.0 404.91, I25.10 414.01, J44.9 496, J90 511.9, J96.00 518.81,
  J96.01 518.81, J96.02 518.81, J96.20 518.84, J96.21 518.84, J96.22 518.84, K75.81 571.8`,
];

/** ICD-9 codes whose targets all say more than they do, as "mild intermittent" does of extrinsic asthma. */
const toCategory = keysOf(
  'ICD9CM',
  `053.19 112.5 162.8 174.8 200.70 279.06 291.2 296.50 337.20 345.3 361.9 369.00 378.55 455.3 455.5 461.8 493.00 493.01
  493.02 493.10 493.11 493.12 569.84 574.41 574.70 590.00 618.1 707.9 715.15 715.16 715.25 715.26 733.40 749.20 812.20
  823.80 823.81 852.00 852.20 853.00 873.1 873.52 873.54 873.64 880.13 893.1 907.0 978.1 978.2 978.3 978.4 978.5 995.90
  E849.7 E888.8 E917.3 V07.2 V07.8 V15.41 V42.2 V56.0 V60.2 V62.4 V65.42`,
);

/** Those for which even the targets' category says more. */
const kept = keysOf(
  'ICD9CM',
  `292.81 362.01 429.2 648.71 648.73 648.92 648.94 659.73 669.51 719.65 722.2 722.6 724.8 727.81 730.28 747.61 790.99
  847.9 879.8 919.4 E812.1 E812.2 E814.7 E826.1 E888.0 E888.1 E906.3`,
);

/** Targets that the GEM gives alone although they name a side or a trimester, which the ICD-9 code does not. */
const tooParticular = keysOf(
  'ICD10CM',
  `D24.1 H02.36 H02.66 H05.53 H10.13 H10.33 H11.33 H17.03 H17.13 H18.13 H20.13 H20.23 H21.03 H21.43 H27.03 H30.23
  H30.93 H31.101 H33.23 H33.43 H34.13 H35.23 H43.03 H43.13 H43.23 H52.03 H52.13 H57.13 H61.23 H61.93 H62.8X1 H66.13
  H66.23 H71.03 H71.13 H71.23 H71.33 H71.93 H73.93 H80.03 H80.13 H80.23 H80.83 H80.93 H81.13 H81.23 H91.13 H91.23
  H93.93 H95.03 M84.421D M84.431D M86.642 O09.211 O09.291 O09.511 O09.521 O09.611 O09.621 O31.11X0 O43.011`,
);

function keysOf(system: string, codes: string): Set<string> {
  return new Set(codes.split(/\s+/).map((code) => conceptKey(system, code)));
}

function readingsOf(from: string, to: string, table: string[]): [string, string[]][] {
  return table
    .join(',')
    .split(',')
    .map((entry) => {
      const [code, ...targets] = entry.trim().split(/\s+/);
      const keys = targets.map((target) => conceptKey(to, target));
      return [`${conceptKey(from, code)} ${to}`, keys];
    });
}

const readings = new Map([
  ...readingsOf('ICD9CM', 'ICD10CM', toIcd10),
  ...readingsOf('ICD10CM', 'ICD9CM', toIcd9),
]);

/** What a code becomes whatever the records and names are, if it is one of those settled here. */
export function settledReading(key: string, offered: readonly string[]): string[] | undefined {
  const [first] = offered;
  if (offered.length === 1 && tooParticular.has(first)) return [aboveLastDetail(first)];
  if (kept.has(key)) return [key];
  if (toCategory.has(key)) return [categoryOf(first)!];
  // An earlier edition has a code that was later split.
  return readings
    .get(`${key} ${systemOf(first)}`)
    ?.map((target) => offered.find((code) => code === parentOf(target)) ?? target);
}
