import { isInputError, listOf, OneOrMany, Options, Path, systemOf, Type } from '@medvec/sdk';
import type { Fault, Static } from '@medvec/sdk';
import { historiesWithin, poolings, readSpan, requireDay } from '@medvec/sdk/patients';
import { sourceOption } from '../sides.js';

const { Optional } = Type;
const Text = (description: string) => Type.String({ minLength: 1, description });

const Outcomes = Options(
  {
    path: Optional(Path('A table with a row for each patient, or for each patient and index date.')),
    patient: Optional(
      OneOrMany(Type.String({ minLength: 1 }), {
        description: 'Its column of ids, or columns. Left out: patient.',
      }),
    ),
    outcome: Optional(
      Text('Its column of outcomes: 1 and 0, true and false, or yes and no. Left out: outcome.'),
    ),
    positive: Optional(
      OneOrMany(Type.String(), {
        description: 'The values that mark a case. Any other then marks a control.',
      }),
    ),
    date: Optional(Text('Its column of index dates. Left out: date, if there is one.')),
    dateFormat: Optional(
      Text('The order of day, month and year, such as DD/MM/YYYY, if the dates leave doubt.'),
    ),
    indexDate: Optional(Text('One index date for all, written as 2019-01-01.')),
    codes: Optional(
      OneOrMany(Type.String({ minLength: 1 }), {
        description:
          'In place of a column of outcomes: a case has one of these concepts. ICD10CM:I21* is a prefix.',
      }),
    ),
    within: Optional(Text('With `codes`: how long from the index date on they count, such as 365 days.')),
    incident: Optional(
      Type.Boolean({ description: 'With `codes`: leave out those who had one before the index date.' }),
    ),
  },
  { description: 'What is to be predicted, for whom, and from which day.' },
);

export const PredictionOptions = Options({
  source: sourceOption,
  outcomes: Outcomes,
  lookBack: Optional(
    OneOrMany(Type.String(), {
      description: 'Use nothing older than this, such as 365 days. Each of a list gets features of its own.',
    }),
  ),
  gap: Optional(Text('Use nothing from this long before the index date on, such as 30 days.')),
  pooling: Type.Array(Type.Enum(poolings), {
    minItems: 1,
    uniqueItems: true,
    default: ['unit', 'max', 'min'],
    description: "How a patient's vectors become features.",
  }),
  halfLife: Optional(
    Type.Number({
      exclusiveMinimum: 0,
      description: 'For decay, the days in which a weight halves: 365 if left out.',
    }),
  ),
  sizes: Type.Array(Type.Integer({ minimum: 10 }), {
    uniqueItems: true,
    default: [300, 1_000, 10_000],
    description: 'Smaller numbers of labelled rows to fit on, besides all of them.',
  }),
  maxLabels: Type.Integer({
    minimum: 100,
    maximum: 10_000_000,
    default: 125_000,
    description: 'The most rows to fit on. At most a quarter as many are scored.',
  }),
});

export type PredictionOptions = Static<typeof PredictionOptions>;
export type OutcomeOptions = Static<typeof Outcomes>;

export function checkOptions({ outcomes, lookBack, gap, pooling, halfLife }: PredictionOptions): Fault[] {
  const faults: Fault[] = [];
  const complain = (isFault: unknown, key: keyof OutcomeOptions, message: string) => {
    if (isFault) faults.push({ option: key in outcomes ? ['outcomes', key] : ['outcomes'], message });
  };
  const { path, codes, within, indexDate } = outcomes;
  complain(!path && !codes, 'path', 'Give `path`, a table of outcomes, or else `codes`.');
  complain(codes && !within, 'within', '`codes` needs `within`, such as 365 days.');
  complain(
    codes && !path && !indexDate,
    'indexDate',
    '`codes` needs `indexDate`, or a `path` of patients and dates.',
  );
  complain(indexDate && outcomes.date, 'indexDate', 'Give `date` or `indexDate`, not both.');
  for (const key of ['within', 'incident'] as const)
    complain(outcomes[key] && !codes, key, `\`${key}\` goes with \`codes\`.`);
  for (const key of ['outcome', 'positive'] as const)
    complain(outcomes[key] && codes, key, `Give \`${key}\` or \`codes\`, not both.`);
  for (const key of ['patient', 'date', 'dateFormat'] as const)
    complain(outcomes[key] && !path, key, `\`${key}\` goes with \`path\`.`);
  for (const code of listOf(codes))
    complain(
      !systemOf(code),
      'codes',
      `"${code}" lacks its system. Write it as SYSTEM:code, such as ICD10CM:I21*.`,
    );
  if (halfLife !== undefined && !pooling.includes('decay'))
    faults.push({ option: ['halfLife'], message: 'A half-life applies only to the pooling "decay".' });
  try {
    if (within) readSpan(within, ['outcomes', 'within']);
    if (indexDate) requireDay(indexDate, ['outcomes', 'indexDate']);
    historiesWithin({ lookBack, gap });
  } catch (error) {
    if (!isInputError(error)) throw error;
    faults.push({ option: error.option!, message: error.message });
  }
  return faults;
}
