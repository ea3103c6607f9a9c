import { isAbsolute, relative, resolve, sep } from 'node:path';
import { expandPath, InputError, isInputError, matchPaths } from '@medvec/core';
import { fold, type Tables } from '@medvec/tables';
import { undecided } from '../check-options.js';
import { listFiles } from '../data-files.js';
import { layouts } from '../layouts/index.js';
import { comment, experimentText, flow, indent } from './experiment-text.js';
import type { SystemGuess } from './guess-system.js';
import { guessTable, type TableGuess } from './guess-table.js';
import { recogniseLayout } from './recognise-layout.js';
import { sampleFile } from './sample.js';

export interface Draft {
  /** A commented experiment.yaml. */
  text: string;
  /** The layout that was recognised, if any. */
  layout?: string;
  /** How many values only the user can give. Each is written as CHOOSE. */
  choices: number;
}

/** Files that have the same columns. */
type Group = TableGuess & { files: string[] };

/** Looks at a folder, file or glob, and drafts an experiment that is to be saved in `folder`. */
export async function draftExperiment(tables: Tables, given: string, folder: string): Promise<Draft> {
  const path = resolve(given);
  expandPath(path);
  const staysAbsolute = isAbsolute(given) && relative(folder, path).startsWith('..');
  const local = (file: string) => (staysAbsolute ? file : relative(folder, file)).split(sep).join('/') || '.';

  const layout = await recogniseLayout(tables, path);
  if (layout) {
    const source = [
      comment(`${layouts[layout.name].title}. It reads:`),
      ...layout.tables.map((table) => comment(`  ${table.part!.split('/')[1]}`)),
      `layout: ${layout.name}`,
      `path: ${flow(local(path))}`,
      '# include: [diagnoses, drugs] # or procedures, labs. Left out: all',
    ];
    return { text: experimentText(source, '1 month'), layout: layout.name, choices: 0 };
  }

  const { groups, unreadable } = await groupFiles(tables, path);
  const coded = groups.filter(({ codes }) => codes.length > 0);
  const withPatients = coded.filter(({ patient }) => patient);
  let events = withPatients.length > 0 ? withPatients : coded;
  if (events.length === 0 && groups.length === 1) events = groups;
  if (events.length === 0) throw nothingFound(given, unreadable);

  const dictionaries = groups.filter((group) => !events.includes(group) && group.labels);
  const unused = groups.filter((group) => !events.includes(group) && !dictionaries.includes(group));
  const pathOf = ({ files }: Group) =>
    flow(files.length === 1 ? local(files[0]) : unlist(patternFor(files).map(local)));
  const source = [
    ...[...unused.flatMap(({ files }) => files), ...unreadable.keys()].map((file) =>
      comment(`Not read: ${local(file)}`),
    ),
    'tables:',
    ...indent(events.flatMap((group) => tableLines(group, pathOf(group)))),
    ...(dictionaries.length > 0 ? ['labels:'] : []),
    ...indent(dictionaries.flatMap((group) => labelLines(group, pathOf(group), events))),
  ];
  return {
    text: experimentText(source, events.every(({ date }) => date) ? '1 month' : 'all'),
    choices: source.filter((line) => line.includes(`: ${undecided} #`)).length,
  };
}

async function groupFiles(tables: Tables, path: string) {
  const groups = new Map<string, Group>();
  const unreadable = new Map<string, string>();
  for (const file of listFiles(path).readable) {
    try {
      const sample = await sampleFile(tables, file);
      const guess = guessTable(sample);
      // Diagnoses and procedures may come in files of the same columns, and a file may have no rows.
      const key = JSON.stringify([
        sample.header.columns.map(fold),
        guess.date,
        guess.codes.map(({ guess }) => guess),
      ]);
      if (!groups.has(key)) groups.set(key, { ...guess, files: [] });
      groups.get(key)!.files.push(file);
    } catch (error) {
      if (!isInputError(error)) throw error;
      unreadable.set(file, error.message);
    }
  }
  return { groups: [...groups.values()], unreadable };
}

function tableLines({ patient, isEncounter, date, codes }: Group, path: string): string[] {
  const caution = isEncounter ? ' # no column names a patient, so each of these counts as one' : '';
  const entries = codes.flatMap(({ columns, guess }) => [
    `- columns: ${flow(columns)}`,
    `  ${systemLine(guess)}`,
  ]);
  const blank = [`- columns: ${undecided} # the columns that hold codes`, `  ${systemLine({})}`];
  return [
    `- path: ${path}`,
    ...indent([
      patient
        ? `patient: ${flow(patient)}${caution}`
        : `patient: ${undecided} # the column that identifies the patient`,
      date ? `date: ${flow(date)}` : "# date: no column of dates was found, so a patient's rows form one bag",
      'codes:',
      ...indent(entries.length > 0 ? entries : blank),
    ]),
  ];
}

function labelLines({ labels }: Group, path: string, events: Group[]): string[] {
  const { code, label, stem, guess } = labels!;
  const namesakes = events.flatMap(({ codes }) => codes).filter((codes) => codes.stem === stem);
  const shared = !guess.system && namesakes.length === 1 && typeof namesakes[0].guess.system === 'string';
  return [
    `- path: ${path}`,
    ...indent([
      `code: ${flow(code)}`,
      `label: ${flow(label)}`,
      systemLine(shared ? namesakes[0].guess : guess),
    ]),
  ];
}

function systemLine({ system, fitting = [] }: SystemGuess): string {
  if (system) return `system: ${flow(system)}`;
  const known =
    fitting.length > 0 ? `the codes have the form of ${fitting.join(' or ')}; or give` : 'a known system, or';
  return `system: ${undecided} # ${known} a name of your own`;
}

/** One glob, if there is one for just these files. */
function patternFor(files: string[]): string[] {
  const pattern = files[0].replace(/\d+(?=\D*$)/, '*');
  return matchPaths(pattern).join() === files.join() ? [pattern] : files;
}

function unlist(paths: string[]): string | string[] {
  return paths.length === 1 ? paths[0] : paths;
}

function nothingFound(path: string, unreadable: Map<string, string>): InputError {
  const [reason] = unreadable.values();
  return new InputError(
    reason ??
      `Found no table of medical codes at ${path}. Name a CSV, Parquet, .xlsx or NDJSON file, or a folder ` +
        `in one of these layouts: ${Object.keys(layouts).join(', ')}.`,
  );
}
