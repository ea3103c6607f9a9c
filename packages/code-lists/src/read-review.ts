import { basename } from 'node:path';
import { canonicalKey, conceptKey, isMissing, readCode, systemOf, type CodePattern } from '@medvec/codes';
import { countOf, formatCount, InputError, isInputError, message, messageOf } from '@medvec/core';
import type { ReadingServices } from '@medvec/ontologies';
import { expandPath, fold, unguarded, type Table } from '@medvec/tables';
import type { CodeBook } from './code-book.js';

/** What tables of seeds say. It overrules whatever else would bring a code in. */
export interface Review {
  belongs: ReadonlyMap<string, boolean>;
  /** Those that belong because someone said so. */
  accepted: ReadonlySet<string>;
  /** The rows that stand for more codes than the book may have. */
  patterns: readonly { pattern: CodePattern; belongs: boolean }[];
}

export const noReview: Review = { belongs: new Map(), accepted: new Set(), patterns: [] };

// A spreadsheet saves true and false in its own language.
const yes = /^(accept(ed)?|include|keep|y|yes|1(\.0)?|true|wahr|vrai|verdade(ro|iro)|vero|waar)$/;
const no = /^(reject(ed)?|exclude|drop|n|no|0(\.0)?|false|falsch|faux|falso|onwaar)$/;
const unsure = /^(maybe|unsure|undecided)$/;

const columnNames = {
  concept: ['concept'],
  code: ['code'],
  system: ['system'],
  seed: ['seed'],
  reason: ['reason'],
  decision: ['decision', 'review', 'accepted', 'accept', 'include', 'keep'],
};
type Cells = Record<keyof typeof columnNames, string>;

/** Reads tables of seeds, and code lists that a reviewer has marked. A later file overrules an earlier one. */
export async function readReview(
  paths: readonly string[],
  book: CodeBook,
  services: ReadingServices,
): Promise<Review> {
  const belongs = new Map<string, boolean>();
  const accepted = new Set<string>();
  const patterns = new Map<string, Review['patterns'][number]>();
  for (const path of paths.flatMap(expandPath)) {
    const { rows, undecided } = await readRows(await openSeeds(path, book, services), book);
    // A row for one code overrules a pattern's, and of two patterns the rejected one stands.
    const weight = ({ pattern, decision }: Row) => (pattern ? Number(decision === false) : 2);
    for (const { keys, pattern, decision } of rows.toSorted((a, b) => weight(a) - weight(b))) {
      // A list repeats its seeds unmarked, which must not undo a rejection.
      for (const key of keys) belongs.set(key, decision ?? belongs.get(key) ?? true);
      if (decision) for (const key of keys) accepted.add(key);
      if (pattern)
        patterns.set(pattern.text, {
          pattern,
          belongs: decision ?? patterns.get(pattern.text)?.belongs ?? true,
        });
    }
    const marked = (decision?: boolean) =>
      new Set(rows.flatMap((row) => (row.decision === decision ? row.keys : []))).size;
    services.log.info(
      `${basename(path)}: ${countOf(marked(), 'seed')}, ${formatCount(marked(true))} accepted, ` +
        `${formatCount(marked(false))} rejected, ${formatCount(undecided)} undecided.`,
    );
    const [restored] = restoredCodes(rows, belongs);
    if (restored)
      services.log.warn(
        message`${basename(path)} has no row for ${restored.key}, but its row ${restored.by} brings that in. To leave a code out, keep its row and mark it reject.`,
      );
  }
  const unknown = [...belongs].flatMap(([key, own]) => (own && !book.has(key) ? key : []));
  if (unknown.length > 0) {
    services.log.detail(
      `Listed with no vector: ${unknown.slice(0, 5).join(', ')}${unknown.length > 5 ? ` and ${formatCount(unknown.length - 5)} more` : ''}.`,
    );
  }
  return { belongs, accepted, patterns: [...patterns.values()] };
}

interface Row {
  keys: string[];
  pattern?: CodePattern;
  decision?: boolean;
  /** Whether medvec wrote it, beside a row for each of its codes. */
  isCarried: boolean;
}

/** A reviewer who deletes a row means to reject it. */
function restoredCodes(rows: Row[], belongs: ReadonlyMap<string, boolean>) {
  const listed = new Set(rows.flatMap(({ keys, isCarried }) => (isCarried ? [] : keys)));
  return rows.flatMap(({ keys, pattern, isCarried }) =>
    keys.flatMap((key) =>
      isCarried && belongs.get(key) && !listed.has(key) ? { key, by: pattern!.text } : [],
    ),
  );
}

/** A bare list has no header, which shows by a code in the place of its one name. */
async function openSeeds(path: string, book: CodeBook, { tables }: ReadingServices): Promise<Table> {
  const table = await tables.open(path, { expect: ['concept', 'code'] });
  if ([...table.find('concept'), ...table.find('code')].length > 0) return table;
  const [first, second] = table.columns;
  const isCode = /\d|:/.test(first) && (canonicalKey(first) ?? book.match(first));
  if (second === undefined && isCode) return tables.open(path, { columns: ['concept'] });
  table.column('concept');
  return table;
}

async function readRows(table: Table, book: CodeBook) {
  const columns = Object.entries(columnNames).flatMap(([role, names]) => {
    const found = names.flatMap((name) => table.match(table.find(name)));
    if (found.length > 1 && role !== 'decision' && role !== 'reason') table.column(names[0]);
    return found.map((column) => ({ role: role as keyof Cells, column }));
  });
  const rows: (Cells & { line: number })[] = [];
  for await (const { cells, line } of table.rows(columns.map(({ column }) => column))) {
    const row = { concept: '', code: '', system: '', seed: '', reason: '', decision: '', line };
    columns.forEach(
      ({ role }, at) => (row[role] ||= isMissing(cells[at]) ? '' : unguarded(cells[at].trim())),
    );
    if (row.concept || row.code) rows.push(row);
    else if (row.decision) throw table.fault(line, 'This row has a decision but no concept.');
  }
  if (rows.length === 0) throw new InputError(`${table.path} lists no concept.`);

  const answer = (cell: string, line: number, advice: string) => {
    if (cell === '' || unsure.test(fold(cell))) return undefined;
    if (yes.test(fold(cell)) || no.test(fold(cell))) return yes.test(fold(cell));
    throw table.fault(line, `"${cell}" is neither yes nor no. ${advice}`);
  };
  // Where `seed` has been deleted from a reviewed list, an unmarked row may be a mere proposal.
  const listsSeeds = table.find('seed').length > 0 || rows.every(({ decision }) => decision === '');
  const read: Row[] = [];
  const decisions = new Map<string, boolean>();
  let undecided = 0;
  for (const row of rows) {
    const decision = answer(row.decision, row.line, 'Write accept or reject, or leave it empty.');
    const isSeed =
      answer(row.seed, row.line, 'Under `seed`, write true or false.') ?? (listsSeeds && !row.decision);
    if (decision === undefined && !isSeed) {
      undecided++;
      continue;
    }
    const { keys, pattern } = codesOf(row, table, book);
    read.push({ keys, pattern, decision, isCarried: pattern !== undefined && row.reason === 'pattern' });
    if (decision === undefined) continue;
    for (const text of pattern ? [pattern.text] : keys) {
      if (decisions.get(text) === !decision)
        throw table.fault(row.line, `${text} is both accepted and rejected.`);
      decisions.set(text, decision);
    }
  }
  return { rows: read, undecided };
}

/** `concept` comes first, since a spreadsheet leaves `ICD9CM:250.10` alone and turns `250.10` into `250.1`. */
function codesOf(
  { concept, code, system, line }: Cells & { line: number },
  table: Table,
  book: CodeBook,
): Pick<Row, 'keys' | 'pattern'> {
  const written = concept || code;
  const text = system && !systemOf(written) ? conceptKey(system, written) : written;
  if (book.has(text)) return { keys: [text] };
  try {
    const match = book.match(text);
    const keys = match?.keys.flatMap((key) => (book.has(key) ? key : book.withDescendants([key]))) ?? [];
    const key = match?.pattern?.key;
    if (match && (key === undefined || keys.length > 0))
      return { keys, pattern: key !== undefined && book.has(key) ? undefined : match.pattern };
    // A published list holds codes that no patient here has, and they still belong.
    const absent = key ?? (/[*%]$|\d[-–—].*\d|\.x+$/i.test(text) ? undefined : canonicalKey(text));
    if (absent) return { keys: [absent] };
  } catch (error) {
    throw isInputError(error) ? table.fault(line, messageOf(error)) : error;
  }
  const { problem } = readCode(systemOf(text), written);
  throw table.fault(
    line,
    `No concept fits "${text}"${problem && problem !== 'malformed' ? ` (${problem})` : ''}. ` +
      'Mend or remove it. To keep a code that has no vector, write it with its system, as in ICD9CM:250.10.',
  );
}
