import { isInputError, OneOrMany, Options, Path, Type } from '@medvec/sdk';
import type { Fault, Static } from '@medvec/sdk';
import { ontologyOptions } from '@medvec/sdk/ontologies';
import { historiesWithin, poolings, readSpan, requireDay } from '@medvec/sdk/patients';
import { sourceOption } from '../sides.js';

const { Optional } = Type;
const Text = (description: string) => Type.String({ minLength: 1, description });

const patient = Optional(
  OneOrMany(Type.String({ minLength: 1 }), {
    description: 'Its column of ids, or columns. Left out: patient.',
  }),
);
const dateFormat = Optional(
  Text('The order of day, month and year, such as DD/MM/YYYY, if the dates leave doubt.'),
);

const Outcomes = Options(
  {
    path: Optional(Path('A table with a row for each patient, or for each patient and index date.')),
    patient,
    outcome: Optional(
      Text('Its column of outcomes: 1 and 0, true and false, or yes and no. Left out: outcome.'),
    ),
    positive: Optional(
      OneOrMany(Type.String(), {
        description: 'The values that mark a case. Any other then marks a control.',
      }),
    ),
    date: Optional(
      Text(
        'Its column of index dates. Left out: index_date or date. With none, every event is used, even those after the outcome.',
      ),
    ),
    dateFormat,
    indexDate: Optional(Text('One index date for all, written as 2019-01-01.')),
    codes: Optional(
      OneOrMany(Type.String({ minLength: 1 }), {
        description:
          'In place of a column of outcomes: a case has one of these codes, categories, prefixes or ranges, such as ICD10CM:I21.',
      }),
    ),
    within: Optional(Text('With `codes`: how long from the index date on they count, such as 365 days.')),
    incident: Optional(
      Type.Boolean({ description: 'With `codes`: leave out those who had one before the index date.' }),
    ),
  },
  { description: 'What is to be predicted, for whom, and from which day.' },
);

const Covariates = Options({
  path: Path('A table with a row for each patient.'),
  columns: OneOrMany(Type.String({ minLength: 1 }), {
    description: 'Its columns of numbers or categories. Cells may be empty.',
  }),
  patient,
  date: Optional(
    Text('Its column of dates, where values change: the last one up to the index date is used.'),
  ),
  dateFormat,
});

const Ends = Options({
  path: Path("A table of each patient's last day of follow-up."),
  patient,
  end: Optional(Text('Its column of last days. Left out: end.')),
  dateFormat,
});

const { level, columns, system } = ontologyOptions.groups.properties;

export const PredictionOptions = Options({
  source: sourceOption,
  outcomes: Outcomes,
  covariates: Optional(
    Type.Union([Covariates, Type.Literal('none')], {
      description:
        'What every model gets, besides the age and sex that a layout supplies. With none, not even those.',
    }),
  ),
  groups: Optional(
    OneOrMany(Path('A grouper.'), {
      description:
        'A grouper as `group-relatedness` takes it, or several, whose groups are one more baseline.',
    }),
  ),
  level,
  columns,
  system,
  followUp: Optional(
    Type.Union([Ends, Type.Enum(['events', 'none'])], {
      description:
        "How to tell who was followed to the end of `within`, as a control must be. Left out: by a layout's enrolment, or else by events.",
    }),
  ),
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
export type CovariateOptions = Static<typeof Covariates>;
export type OutcomeOptions = Static<typeof Outcomes>;

export function checkOptions(options: PredictionOptions): Fault[] {
  const { outcomes, followUp, lookBack, gap, pooling, halfLife } = options;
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
  complain(codes && outcomes.date === 'none', 'date', '`codes` needs index dates.');
  if (typeof followUp === 'object' && !within)
    faults.push({
      option: ['followUp'],
      message: '`followUp` needs a window: `codes` and `within` in `outcomes`.',
    });
  for (const key of ['level', 'columns', 'system'] as const)
    if (options[key] && !options.groups)
      faults.push({ option: [key], message: `\`${key}\` goes with \`groups\`.` });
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
