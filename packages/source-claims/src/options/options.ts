import { OneOrMany, Options, Path, Type, type Static } from '@medvec/sdk';
import { SystemRule } from '@medvec/sdk/codes';
import { ontologyOptions } from '@medvec/sdk/ontologies';
import { DateFormat, HoldOut, RowFilter, Until } from '@medvec/sdk/unstable';

const { Optional } = Type;

const Text = (description: string) => Type.String({ minLength: 1, description });
const Columns = (description: string) => OneOrMany(Type.String({ minLength: 1 }), { description });
const SystemName = Type.String({ pattern: '^[^:]+$' });
const System = SystemRule(
  'The code system, such as ICD9CM, ICD10CM, NDC or a name of your own; or how to tell it.',
);

const FoldCase = Type.Union([Type.Boolean(), Type.Array(SystemName)], {
  description:
    'For names in place of codes: ignore case and extra spaces, in all systems or in those listed.',
});

const Codes = Options({
  system: System,
  columns: Columns('The columns that hold codes: a name, a pattern with * and ?, or a list.'),
  suffix: Optional(Text('A column, such as an abnormal flag, whose value is added to the code after a /.')),
  unless: Optional(Text('Read these only in rows where this column, such as a better code, is empty.')),
  foldCase: Optional(FoldCase),
});

const Files = (description: string) => OneOrMany(Path(description), { description });

export const layoutNames = ['synpuf', 'mimic-iii', 'mimic-iv', 'omop', 'meds', 'synthea', 'fhir'] as const;

const Part = Type.String({
  pattern: `^(${layoutNames.join('|')})/\\w+$`,
  description: "A layout's table, such as omop/measurement. `path` is then the folder in which to find it.",
});

const location = {
  path: Optional(Files('A file, a glob or a list of them: CSV, gzipped CSV, Parquet, .xlsx or NDJSON.')),
  part: Optional(Part),
  table: Optional(
    Type.String({
      format: 'external',
      description:
        'In place of `path`, on Spark: a table in its catalogue, or the address of Parquet files, such as s3a://bucket/claims.',
    }),
  ),
};

const Sql = Text(
  'A DuckDB SELECT that reshapes the rows first. It reads `path` as `data`, and `join.path` as `joined`.',
);

const Join = Options(
  {
    ...location,
    optional: Optional(Type.Boolean({ description: 'Keep the rows that have no match.' })),
    on: Optional(
      Type.Union([Columns('Columns that both tables have.'), Type.Record(Type.String(), Type.String())], {
        description: 'The columns that match: a name, a list, or pairs such as { visit_id: id }.',
      }),
    ),
  },
  {
    description:
      'A second table, such as admissions, whose columns can be named as if they were in this one.',
  },
);

const Table = Options({
  ...location,
  patient: Columns('The column that identifies the patient, or several that do so together.'),
  date: Optional(
    Columns(
      "The day of care; of several columns, the first that is filled. Left out, a patient's rows form one bag.",
    ),
  ),
  knownAt: Optional(Columns('The day on which the row came on record, where that is later than `date`.')),
  timeOfDay: Optional(
    Type.Boolean({
      description:
        "Read the time in `knownAt` or `date` too, so that a prediction made at noon may use that morning's rows.",
    }),
  ),
  visit: Optional(
    Options(location, {
      description:
        "For a table of OMOP: its VISIT_OCCURRENCE. Claims, billing and discharge records are then known at their visit's end.",
    }),
  ),
  dateFormat: Optional(DateFormat),
  bag: Optional(Columns('Group by this column, such as an encounter id, instead of by the calendar.')),
  codes: Type.Array(Codes, { minItems: 1, description: 'Which columns hold codes, and of what system.' }),
  where: Optional(Type.Array(RowFilter, { description: 'Read only the rows that pass all of these.' })),
  join: Optional(Join),
  sql: Optional(Sql),
});

const Labels = Options({
  path: Files('A table of codes and their names.'),
  part: Optional(Part),
  code: Text('The column of codes.'),
  label: Text('The column of names.'),
  system: System,
  patient: Optional(
    Columns("Where the names are in patients' records: a name is then used only if `minPatients` have it."),
  ),
  onlyRecorded: Optional(
    Type.Boolean({
      description:
        'True for a dictionary that was cut down to the codes in the records. `cover: labels` then leaves it out.',
    }),
  ),
  join: Optional(Join),
  sql: Optional(Sql),
});

const People = Options({
  path: Files('A table about the patients themselves. A patient may have several rows, in several tables.'),
  part: Optional(Part),
  patient: Columns('The column that identifies the patient, or several that do so together.'),
  birth: Optional(Text('The column of dates of birth, or of years.')),
  sex: Optional(Text('The column of sexes: F, M, female, male or other.')),
  death: Optional(Text('The column of dates of death.')),
  start: Optional(Text('The column of the first day of a period of enrolment.')),
  end: Optional(Text('The column of its last day. An empty cell means that it has not ended.')),
  dateFormat: Optional(DateFormat),
  sql: Optional(Text('A DuckDB SELECT that reshapes the rows first. It reads `path` as `data`.')),
});

const Recoding = Options({
  ...ontologyOptions.map.properties,
  path: Optional(
    Path(
      'Pairs of a code and a replacement, in any form that `map` takes. A code becomes all of its replacements.',
    ),
  ),
  gems: Optional(Path('A General Equivalence Mapping, as CMS or NBER publishes it.')),
  chooseBy: Optional(
    Type.Enum(['records', 'codes'], {
      description:
        "What chooses among a GEM's alternatives that add nothing. Left out: names, then the records. By codes alone, every site chooses alike.",
    }),
  ),
  category: Optional(Columns('Cut the codes of these systems to their category: E11.9 becomes E11.')),
});

const EngineChoice = Options(
  {
    use: Type.Enum(['duckdb', 'spark'], { description: 'DuckDB is built in. Spark must be installed.' }),
    master: Optional(Text("Spark's master, such as spark://host:7077 or yarn.")),
    home: Optional(
      Text("The absolute path of Spark's folder. Left out: SPARK_HOME, or else spark-sql on the PATH."),
    ),
    arguments: Optional(
      Type.Array(Type.String(), { description: 'Passed on to spark-sql, such as [--executor-memory, 8g].' }),
    ),
    timeout: Optional(
      Type.Number({
        exclusiveMinimum: 0,
        description: 'Give up when Spark has run no task for this many seconds: 300 if left out.',
      }),
    ),
  },
  { description: 'What reads and counts the tables. Left out: DuckDB.' },
);

export const eventKinds = ['diagnoses', 'procedures', 'drugs', 'labs'] as const;

export const ClaimsOptions = Options({
  layout: Optional(Type.Enum(layoutNames, { description: 'A known layout, which stands for its `tables`.' })),
  path: Optional(Path("The folder that holds the layout's files.")),
  include: Optional(
    Type.Array(Type.Enum(eventKinds), {
      minItems: 1,
      description: 'What to read from the layout. Left out: all that is there.',
    }),
  ),
  drugsBy: Optional(
    Type.Enum(['name', 'ndc'], {
      description: "What identifies a drug in MIMIC's layouts. Left out: its name.",
    }),
  ),
  tables: Optional(Type.Array(Table, { minItems: 1, description: 'The tables of events.' })),
  people: Optional(
    Type.Array(People, {
      description:
        "Tables of birth, sex, death and enrolment, for `prediction`. They come before a layout's own.",
    }),
  ),
  interval: Optional(
    Type.String({
      description:
        'What makes one bag: a number of days, weeks, months or years, counted from 1970-01-01; all; or encounter. Left out: 1 month, if the tables have `date` and no `bag`.',
    }),
  ),
  differentPatients: Optional(
    Type.Boolean({
      description:
        'Ids that differ are different people, though tables share next to none, or have 007 and 7.',
    }),
  ),
  holdOut: Optional(HoldOut("none, or a MEDS folder's own", { part: Optional(Part) })),
  until: Optional(Until),
  minPatients: Type.Integer({
    minimum: 1,
    default: 11,
    description: 'Concepts that fewer patients have are left out.',
  }),
  recode: Optional(
    Type.Array(Recoding, { description: 'Replaces codes, step by step, before `minPatients`.' }),
  ),
  labels: Optional(
    Type.Array(Labels, { description: 'Tables of names for the codes. The first name wins.' }),
  ),
  engine: Optional(EngineChoice),
});

export type ClaimsOptions = Static<typeof ClaimsOptions>;
export type TableOptions = Static<typeof Table>;
/** What it takes to read rows. `cells` are further columns, by the options that name them. */
export type RowsOptions = TableOptions & { cells?: Record<string, string> };
export type CodesOptions = Static<typeof Codes>;
export type SystemOptions = Static<typeof System>;
export type LabelsOptions = Static<typeof Labels>;
export type PeopleOptions = Static<typeof People>;
export type RecodingOptions = Static<typeof Recoding>;
export type EngineOptions = Static<typeof EngineChoice>;
export type LayoutName = (typeof layoutNames)[number];
export type EventKind = (typeof eventKinds)[number];
