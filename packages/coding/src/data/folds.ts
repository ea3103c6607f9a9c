import { realpathSync } from 'node:fs';
import { InputError, message, total } from '@medvec/sdk';
import type { Example, LabelledDocument, Log, NormaliserData, Tables, Term } from '@medvec/sdk';
import { countOf, matchPaths, plainForm } from '@medvec/sdk/unstable';
import { catalogueOf, type Catalogue } from './catalogue.js';
import { foldMark, type NormaliserEntry, type TableRole } from './entry.js';
import { emptyTable, inTermsOf, readPhraseTable, type PhraseTable } from './phrase-table.js';
import { publicNames } from './public-names.js';

export interface Fold {
  /** Absent where the entry has no `folds`. */
  name: string | undefined;
  data: NormaliserData;
  catalogue?: Catalogue;
  test: Example[];
  /** Those that `test` was marked in, if any. */
  documents: LabelledDocument[];
  /** The patient of each test row. */
  patients: string[];
  /** What a concept may be called in results, if anything. */
  publicName: (concept: string) => string | undefined;
}

/** Fewer test rows than this may all occur in training by chance. */
const rowsToSuspect = 20;

/** Reads an entry's tables, for each of its folds or else once. */
export async function readFolds(entry: NormaliserEntry, tables: Tables, log: Log): Promise<Fold[]> {
  // Folds often share a terminology, which is then read, and warned of, once.
  const known = new Map<string, Promise<PhraseTable>>();
  const folds: Fold[] = [];
  for (const name of entry.folds?.map(String) ?? [undefined]) {
    const read = async (role: TableRole): Promise<PhraseTable> => {
      const options = entry[role];
      if (!options) return emptyTable();
      const pattern = options.path.replaceAll(foldMark, () => name ?? foldMark);
      const paths = matchPaths(pattern);
      if (paths.length === 0) throw new InputError(`No file matches ${pattern}.`, { option: [role, 'path'] });
      const key = `${role} ${pattern}`;
      if (!known.has(key)) known.set(key, readPhraseTable(role, paths, options, tables, log));
      return known.get(key)!;
    };
    const labelled = [await read('train'), await read('validation'), await read('test')];
    const terminology = await read('terminology');
    const [train, validation, test] = labelled.map((table) => inTermsOf(terminology, table));
    refuseLeaks(train, validation, test);
    const listed = new Set(terminology.terms.map(({ concept }) => concept));
    const answersOf = (concept: string) => (listed.has(concept) ? [concept] : splitAnswers(concept));
    const rowEach = (rows: Example[]) =>
      rows.flatMap((row) =>
        answersOf(row.concept).map((concept, at, all) => ({
          ...row,
          concept,
          ...(all.length > 1 && { alternatives: all.toSpliced(at, 1) }),
        })),
      );
    const data = {
      examples: rowEach(train.examples),
      validation: rowEach(validation.examples),
      documents: train.documents,
      terminology: [
        ...terminology.terms,
        ...train.terms.flatMap((term) => termsOf(term, answersOf(term.concept))),
      ],
    };
    if (entry.train && entry.terminology) checkConcepts('train', data.examples, terminology.terms, log);
    checkConcepts('validation', data.validation, [...data.terminology, ...data.examples], log);
    checkConcepts('test', rowEach(test.examples), [...data.terminology, ...data.examples], log);
    const cases = test.examples.map((row) => {
      const [concept, ...alternatives] = answersOf(row.concept);
      return { ...row, concept, ...(alternatives.length > 0 && { alternatives }) };
    });
    const patients = test.records.map(({ patient }) => patient);
    const publicName = publicNames(terminology, [train, validation, test], answersOf);
    const catalogue = entry.terminology && catalogueOf(terminology);
    folds.push({ name, data, catalogue, test: cases, documents: test.documents, patients, publicName });
  }
  return folds;
}

/** `A|B` is two right answers. */
function splitAnswers(cell: string): string[] {
  const answers = [...new Set(cell.split('|').map((part) => part.trim()))].filter(Boolean);
  return answers.length > 0 ? answers : [cell];
}

/** The name beside several answers serves only if it has a part for each. */
function termsOf({ name }: Term, concepts: string[]): Term[] {
  const names = concepts.length > 1 ? name.split('|').map((part) => part.trim()) : [name];
  return names.length === concepts.length
    ? concepts.map((concept, at) => ({ concept, name: names[at] }))
    : [];
}

function refuseLeaks(train: PhraseTable, validation: PhraseTable, test: PhraseTable): void {
  const refuse = (reason: string) => new InputError(reason, { option: ['train', 'path'] });
  const calibratedOn = sharedFile(validation, test);
  if (calibratedOn) {
    throw new InputError(
      `${calibratedOn} is both \`validation\` and \`test\`. The model learns from \`validation\`, so its scores ` +
        'would flatter it. Remove `validation`, or give it rows of its own.',
      { option: ['validation', 'path'] },
    );
  }
  const shared = sharedFile(train, test) ?? sharedFile(train, validation);
  if (shared)
    throw refuse(`${shared} is both trained on and held out. Keep held-out rows in a file of their own.`);
  if (train.paths.length < 2) return;

  const foldOf = (path: string) => path.match(/(?<![a-z])k?fold[-_. ]?\d+/gi)?.join();
  const keyOf = ({ phrase, concept }: Example) => `${concept}\t${plainForm(phrase)}`;
  const trained = new Set(train.examples.map(keyOf));
  const holdsTest =
    test.examples.length >= rowsToSuspect && test.examples.every((row) => trained.has(keyOf(row)));
  if (new Set(train.paths.map(foldOf).filter(Boolean)).size > 1 || holdsTest) {
    throw refuse(
      `This matches ${countOf(train.paths.length, 'file')}, such as ${train.paths[0]} and ${train.paths[1]}, which ` +
        `belong to several folds. That would put test rows in training. Write ${foldMark} where the paths differ, ` +
        'and list the `folds`.',
    );
  }
}

/** A file that both tables read, even if one reaches it by a link. */
function sharedFile(one: PhraseTable, other: PhraseTable): string | undefined {
  const files = new Set(other.paths.map((path) => realpathSync(path)));
  return one.paths.find((path) => files.has(realpathSync(path)));
}

/** Catches concepts that are written differently in two files, as when a spreadsheet has rounded long ids. */
function checkConcepts(role: TableRole, examples: Example[], others: (Term | Example)[], log: Log): void {
  const concepts = new Set(others.map(({ concept }) => concept));
  const strays = examples.filter(({ concept }) => !concepts.has(concept));
  if (strays.length === 0) return;
  const where = role === 'train' ? 'the terminology' : 'the examples and the terminology';
  const sample = (rows: (Term | Example)[]) =>
    [...new Set(rows.map((row) => row.concept))].slice(0, 3).join(', ');
  if (strays.length === examples.length) {
    throw new InputError(
      `0 of ${countOf(examples.length, 'row')} matched a concept of ${where}. This table has ${sample(strays)}; ` +
        `the concepts there are ${sample(others)}. Write them the same way in both.`,
      { option: [role] },
    );
  }
  log.warn(
    message`The concept of ${total(strays.length)} of the ${total(examples.length, 'row')} of \`${role}\` is missing from ${where}.`,
  );
  log.detail(`For example: ${sample(strays)}.`);
}
