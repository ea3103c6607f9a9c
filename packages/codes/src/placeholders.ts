// ICD-10-CM keeps each character in its place by filling the gaps with X, which people and programs often leave out.
// The patterns are over codes without their dot, and follow the edition of 2026.

const anyOf = (...patterns: string[]) => new RegExp(`^(?:${patterns.join('|')})$`);

/** What comes before the last character, with that character, in the codes where it can only be the seventh. */
const endsInSeventh = anyOf(
  // The encounter.
  'S\\d\\d\\w*[A-HJKMNP-S]',
  '(?:[TV-X]\\d|Y[0-3])\\d\\w*[ADS]',
  'M(?:48|8[04]|97)\\w*[ADGKPS]',
  // The fetus.
  'O(?:31[0-3]\\d|318X?\\d|32\\d|33[3-7]|35[01]\\d|35[2-9A-H]|36[2679]\\d|364|3680)X*[0-59]',
  'O(?:40\\d|41[09]\\d|418X?\\d|60[12]\\d|64\\d|69[0-59]|698\\d)X*[0-59]',
  // The eye, the stage of glaucoma, and whether there are tophi.
  'E(?:0[89]|1[013])37[1239]',
  'H40(?:[12]0|[3-6]\\d)[0-4]',
  'M1A(?:[0-4][089]|9X?)[01]',
);

/** Subcategories whose own last character is such a letter. */
const lettered = anyOf(
  '(?:S0211|S0240|M80[08]|W44)[A-H]',
  '(?:S06(?:\\dX|[38]\\d|8A?)?|S308\\d|S309|S31[16]\\d|T(?:36|45|50|7[469]|80)|Y3[67])A',
);

/** Subcategories whose fifth place is always X, with a sixth after it, such as the intent of a poisoning. */
const skipsFifth = anyOf(
  'T(?:3[67][0-8A]|38[0-7]|39[1248]|40[0-358]|41[0135]|42[0-68]|43[1348]|4[4679][0-8]|45[0-478A]|48[013-6])',
  'T(?:50[0-8]|5[1-7][0-7]|5[127]8|58[28]|59[0-7]|6[02][0-8]|618|632|65[013-6])',
  'S06[0-24-69]|S(?:05|35|[4-79]4|63|72|83)8|Y3[67][67]|Y38[0-79]|M488|O[34]18',
);

/** The characters after the dot, with the placeholders that were left out: `89XA` for W21's `89A`. */
export function withPlaceholders(category: string, detail: string): string {
  const code = category + detail;
  if (detail.length === 4 || !endsInSeventh.test(code) || lettered.test(code)) return detail;
  const [, fourth, sixth] = /^(\w)([\dA])\w$/.exec(detail) ?? [];
  const before = fourth && skipsFifth.test(category + fourth) ? `${fourth}X${sixth}` : detail.slice(0, -1);
  return before.padEnd(3, 'X') + detail.at(-1);
}
