import { InputError, isInputError, message, total } from '@medvec/sdk';
import type { Example, LabelledDocument, Log, Tables, Term } from '@medvec/sdk';
import { readTerminology, type Terminology, type TerminologyFile } from '@medvec/sdk/ontologies';
import { isPubTator } from '@medvec/sdk/tables';
import { bareId, once, patientId, recordsColumn, unguarded } from '@medvec/sdk/unstable';
import { currentId } from './catalogue.js';
import { believedNames, codedColumns } from './coded-table.js';
import type { NormaliserEntry, TableRole } from './entry.js';
import { readLabelledDocuments } from './labelled-documents.js';

export interface PhraseTable {
  paths: string[];
  examples: Example[];
  terms: Terminology['terms'];
  organClasses?: Terminology['organClasses'];
  /** The names in tables that `normalise` wrote, which may be out of date. */
  codedTerms: Term[];
  documents: LabelledDocument[];
  /** Of a table that came from patients: each complete row, in the order of `examples` or `terms`. */
  records: PhraseRecord[];
  /** From an alternative or a retired id to its concept. */
  otherIds: Map<string, string>;
}

export interface PhraseRecord {
  concept: string;
  name?: string;
  /** Where the table names no patients, the row stands for one. */
  patient: string;
}

export function emptyTable(paths: string[] = []): PhraseTable {
  return { paths, examples: [], terms: [], codedTerms: [], documents: [], records: [], otherIds: new Map() };
}

export function refuseRounded(concept: string, fault: (reason: string) => Error): void {
  if (!/^\d([.,]\d+)?E\+\d+$/i.test(concept)) return;
  const advice = 'A spreadsheet has rounded it. Export the table again, with this column as text.';
  throw fault(`The concept ${concept} has lost digits. ${advice}`);
}

/** Reads the files of one table of an entry. A terminology needs names, and the others need phrases. */
export async function readPhraseTable(
  role: TableRole,
  paths: string[],
  options: NonNullable<NormaliserEntry['train']>,
  tables: Tables,
  log: Log,
): Promise<PhraseTable> {
  const { phrase = 'phrase', columns } = options;
  const isTerminology = role === 'terminology';
  const read = emptyTable(paths);
  const incomplete: string[] = [];
  for (const path of paths) {
    const published = isTerminology && (await readPublished({ ...options, path }, tables, log));
    if (published) {
      read.terms = read.terms.concat(published.terms);
      if (published.organClasses)
        read.organClasses = new Map([...(read.organClasses ?? []), ...published.organClasses]);
      for (const [id, concept] of published.otherIds) read.otherIds.set(id, concept);
      continue;
    }
    if (!isTerminology && (await isPubTator(path))) {
      const { documents, examples, records } = await readLabelledDocuments(path, role);
      read.records = read.records.concat(records);
      [read.documents, read.examples] = [read.documents.concat(documents), read.examples.concat(examples)];
      continue;
    }
    const table = await tables.open(path, {
      columns,
      expect: [options.concept ?? 'concept', options.name ?? 'name', phrase],
    });
    const coded = isTerminology ? undefined : codedColumns(table);
    const { concept = coded?.concept ?? 'concept', name = coded?.name ?? 'name' } = options;
    const hasNames = role === 'train' && (options.name || table.find(name).length > 0);
    const wanted = [
      table.column(concept, [role]),
      table.column(isTerminology ? name : phrase, [role]),
      ...(hasNames ? [table.column(name, [role])] : isTerminology ? table.find('other_ids') : []),
    ];
    const owner = recordsColumn(table, wanted);
    for await (const { cells, line } of table.rows(owner ? [...wanted, owner.name] : wanted)) {
      const patient = owner
        ? owner.countsPatients
          ? bareId(patientId(cells.at(-1)!))
          : ''
        : `${path}:${line}`;
      const [concept, text, more] = (coded ? cells.map(unguarded) : cells).slice(0, wanted.length);
      if (concept && text && (owner || !isTerminology))
        read.records.push({ concept, name: isTerminology ? text : more, patient });
      refuseRounded(concept, (reason) => table.fault(line, reason, [role]));
      if (!concept || !text) incomplete.push(`${path}:${line}`);
      else if (isTerminology) read.terms.push({ concept, name: text });
      else read.examples.push({ concept, phrase: text });
      if (!concept || !more) continue;
      if (isTerminology) for (const id of more.split('|')) read.otherIds.set(id.trim(), concept);
      else (coded ? read.codedTerms : read.terms).push({ concept, name: more });
    }
  }
  if (read.otherIds.size > 0) for (const { concept } of read.terms) read.otherIds.delete(concept);
  const needs = `a concept and a ${isTerminology ? 'name' : 'phrase'}`;
  if ((isTerminology ? read.terms : read.examples).length === 0) {
    throw new InputError(`No row of ${paths.join(', ')} has both ${needs}.`, { option: [role, 'path'] });
  }
  if (incomplete.length > 0) {
    log.warn(message`Left out ${total(incomplete.length, 'row')} of \`${role}\` without both ${needs}.`);
    log.detail(`For example: ${incomplete.slice(0, 3).join(', ')}.`);
  }
  return read;
}

async function readPublished(
  file: TerminologyFile & Partial<NormaliserEntry['train']>,
  tables: Tables,
  log: Log,
) {
  // Whoever names its columns means the file as a plain table, unless they narrow it too.
  const isNarrowed = file.branch ?? file.domain ?? file.source ?? file.language;
  if ((file.columns ?? file.concept ?? file.name) && !isNarrowed) return undefined;
  try {
    return await readTerminology(file, { tables, log });
  } catch (cause) {
    if (!isInputError(cause)) throw cause;
    throw new InputError(cause.message, { option: ['terminology', ...(cause.option ?? [])], cause });
  }
}

/** A table with its concepts as the terminology spells them now, and with only the names that can be believed. */
export function inTermsOf({ otherIds, terms }: PhraseTable, table: PhraseTable): PhraseTable {
  const listed = once(() => new Set(terms.map(({ concept }) => concept)));
  const current = <Row extends { concept: string }>(row: Row): Row => ({
    ...row,
    concept: row.concept.replace(
      /[^|]+/g,
      (id) => currentId(id.trim(), otherIds, (own) => listed().has(own)) ?? id,
    ),
  });
  const own = table.terms.map(current);
  return {
    ...table,
    examples: table.examples.map(current),
    records: table.records.map(current),
    terms: [...own, ...believedNames(table.codedTerms.map(current), terms.concat(own))],
    documents: table.documents.map(({ text, mentions }) => ({ text, mentions: mentions.map(current) })),
  };
}
