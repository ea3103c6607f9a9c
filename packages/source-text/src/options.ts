import { NormaliserName, OneOrMany, Options, Path, Type, type Fault, type Static } from '@medvec/sdk';
import { SystemRule } from '@medvec/sdk/codes';
import { checkUntil, DateFormat, HoldOut, Until } from '@medvec/sdk/unstable';

/** In the order in which a mention that has several is counted. */
export const contexts = ['negated', 'someoneElse', 'hypothetical', 'uncertain', 'past'] as const;

export const textOptions = Options({
  path: OneOrMany(Path('A file or a glob.'), {
    description: 'Text files with one document a line, PubTator files, or tables.',
  }),
  text: Type.Optional(Type.String({ minLength: 1, description: 'In a table, the column of documents.' })),
  patient: Type.Optional(
    Type.String({
      minLength: 1,
      description: 'In a table, the column of patients, in whom rarity is then counted.',
    }),
  ),
  date: Type.Optional(
    Type.String({ minLength: 1, description: 'With `patient`, the column of the day of each note.' }),
  ),
  dateFormat: Type.Optional(DateFormat),
  holdOut: Type.Optional(HoldOut('none', {})),
  until: Type.Optional(Until),
  annotate: Type.Optional(
    NormaliserName('A normaliser. Each document becomes the concepts that it says the patient has or had.'),
  ),
  keep: Type.Optional(
    Type.Array(Type.Enum(contexts), {
      description: 'With `annotate`, the contexts in which a mention still counts. Left out: past alone.',
    }),
  ),
  system: Type.Optional(
    SystemRule(
      'The code system of bare codes, such as CUI; or how to tell it. Left out, the documents hold full keys or plain words.',
    ),
  ),
  minDocuments: Type.Integer({
    minimum: 1,
    default: 11,
    description: 'A concept or word that occurs in fewer documents is left out.',
  }),
  minPatients: Type.Optional(
    Type.Integer({
      minimum: 1,
      description: 'With `patient`, the same in patients. By default, as many as `minDocuments`.',
    }),
  ),
});

export type TextOptions = Static<typeof textOptions>;

export function checkTextOptions(options: TextOptions): Fault[] {
  const { text, patient, minPatients, annotate, system } = options;
  const faults = checkUntil(options.until);
  for (const [option, needed, what] of [
    ['date', 'patient', 'the column of patients'],
    ['holdOut', 'patient', 'the column of patients'],
    ['until', 'date', 'the column of days'],
    ['dateFormat', 'date', 'the column of days'],
    ['keep', 'annotate', 'a normaliser'],
  ] as const) {
    if (options[option] === undefined || options[needed] !== undefined) continue;
    faults.push({ option: [option], message: `\`${option}\` needs ${what}. Name it with \`${needed}\`.` });
  }
  if (patient !== undefined && text === undefined) {
    faults.push({ option: ['patient'], message: "Name the table's column of documents too, with `text`." });
  }
  if (minPatients !== undefined && patient === undefined) {
    faults.push({
      option: ['minPatients'],
      message: 'Name the column of patients with `patient`, or use `minDocuments`.',
    });
  }
  if (annotate !== undefined && typeof system === 'object') {
    faults.push({
      option: ['system'],
      message: "With `annotate`, give the one system of the normaliser's bare codes.",
    });
  }
  return faults;
}
