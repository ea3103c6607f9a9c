import { basename } from 'node:path';
import { canonicalKey, conceptKey, isMissing, readCode, systemOf } from '@medvec/codes';
import { countOf, formatCount, InputError, isInputError, messageOf } from '@medvec/core';
import type { ReadingServices } from '@medvec/ontologies';
import { expandPath, fold, unguarded, type Table } from '@medvec/tables';
import type { CodeBook } from './code-book.js';
import type { Review } from './expand-query.js';

// A spreadsheet saves true and false in its own language.
const yes = /^(accept(ed)?|include|keep|y|yes|1(\.0)?|true|wahr|vrai|verdade(ro|iro)|vero|waar)$/;
const no = /^(reject(ed)?|exclude|drop|n|no|0(\.0)?|false|falsch|faux|falso|onwaar)$/;
const unsure = /^(maybe|unsure|undecided)$/;

const columnNames = {
  concept: ['concept'],
  code: ['code'],
  system: ['system'],
  seed: ['seed'],
  decision: ['decision', 'review', 'accepted', 'accept', 'include', 'keep'],
};
type Cells = Record<keyof typeof columnNames, string>;

/** Reads tables of seeds, and code lists that a reviewer has marked. A later file overrules an earlier one. */
export async function readReview(
  patterns: readonly string[],
  book: CodeBook,
  services: ReadingServices,
): Promise<Review> {
  const review = new Map<string, boolean>();
  for (const path of patterns.flatMap(expandPath)) {
    const { seeds, decisions, undecided } = await readRows(await openSeeds(path, book, services), book);
    // A list repeats its seeds unmarked, which must not undo a rejection.
    for (const key of seeds) if (!review.has(key)) review.set(key, true);
    for (const [key, belongs] of decisions) review.set(key, belongs);
    const accepted = [...decisions.values()].filter(Boolean).length;
    services.log.info(
      `${basename(path)}: ${countOf(seeds.size, 'seed')}, ${formatCount(accepted)} accepted, ` +
        `${formatCount(decisions.size - accepted)} rejected, ${formatCount(undecided)} undecided.`,
    );
  }
  const unknown = [...review].flatMap(([key, belongs]) => (belongs && !book.has(key) ? key : []));
  if (unknown.length > 0) {
    services.log.detail(
      `Listed with no vector: ${unknown.slice(0, 5).join(', ')}${unknown.length > 5 ? ` and ${formatCount(unknown.length - 5)} more` : ''}.`,
    );
  }
  return review;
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
    if (found.length > 1 && role !== 'decision') table.column(names[0]);
    return found.map((column) => ({ role: role as keyof Cells, column }));
  });
  const rows: (Cells & { line: number })[] = [];
  for await (const { cells, line } of table.rows(columns.map(({ column }) => column))) {
    const row = { concept: '', code: '', system: '', seed: '', decision: '', line };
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
  const [seeds, decisions] = [new Set<string>(), new Map<string, boolean>()];
  let undecided = 0;
  for (const row of rows) {
    const decision = answer(row.decision, row.line, 'Write accept or reject, or leave it empty.');
    const isSeed =
      answer(row.seed, row.line, 'Under `seed`, write true or false.') ?? (listsSeeds && !row.decision);
    if (decision === undefined && !isSeed) undecided++;
    else {
      for (const key of keysOf(row, table, book)) {
        if (decision === undefined) seeds.add(key);
        else if (decisions.get(key) === !decision)
          throw table.fault(row.line, `${key} is both accepted and rejected.`);
        else decisions.set(key, decision);
      }
    }
  }
  return { seeds, decisions, undecided };
}

/** `concept` comes first, since a spreadsheet leaves `ICD9CM:250.10` alone and turns `250.10` into `250.1`. */
function keysOf(
  { concept, code, system, line }: Cells & { line: number },
  table: Table,
  book: CodeBook,
): string[] {
  const written = concept || code;
  const text = system && !systemOf(written) ? conceptKey(system, written) : written;
  if (book.has(text)) return [text];
  try {
    const found = book
      .match(text)
      ?.keys.flatMap((key) => (book.has(key) ? key : book.withDescendants([key])));
    if (found) return found;
    // A published list holds codes that no patient here has, and they still belong.
    const key = /[*%]$|\d[-–—].*\d|\.x+$/i.test(text) ? undefined : canonicalKey(text);
    if (key) return [key];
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
