import { isAbsolute, relative, resolve, sep } from 'node:path';
import { expandPath, InputError, type Tables } from '@medvec/sdk';
import { matchPaths } from '@medvec/sdk/unstable';
import { undecided } from '../options/check-options.js';
import { layouts } from '../layouts/index.js';
import { comment, experimentText, flow, indent } from './experiment-text.js';
import { globFor } from './file-patterns.js';
import type { SystemGuess } from './guess-system.js';
import { groupFiles, type Group } from './group-files.js';
import { recogniseLayout } from './recognise-layout.js';

export interface Draft {
  /** A commented experiment.yaml. */
  text: string;
  /** The layout that was recognised, if any. */
  layout?: string;
  /** How many values only the user can give. Each is written as CHOOSE. */
  choices: number;
  /** The files that it makes no use of. The text does not list them, as they may be named after patients. */
  unread: string[];
}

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
    return {
      text: experimentText(source, '1 month', layout.hasSplits),
      layout: layout.name,
      choices: 0,
      unread: [],
    };
  }

  const { groups, unreadable } = await groupFiles(tables, path);
  const coded = groups.filter(({ codes }) => codes.length > 0);
  const withPatients = coded.filter(({ patient }) => patient);
  const withoutNames = coded.filter(({ labels }) => !labels);
  let events = [withPatients, withoutNames].find((some) => some.length > 0) ?? coded;
  if (events.length === 0 && groups.length === 1) events = groups;
  if (events.length === 0) throw nothingFound(given, unreadable);

  const dictionaries = groups.filter((group) => !events.includes(group) && group.labels);
  const unused = groups.filter((group) => !events.includes(group) && !dictionaries.includes(group));
  const pathOf = ({ files, isPersonal }: Group) => {
    if (files.length === 1 && !isPersonal) return flow(local(files[0]));
    const isAll = !files.includes(path) && matchPaths(path).join() === files.join();
    const pattern = isAll ? path : globFor(files, path);
    if (pattern) return flow(local(pattern));
    return isPersonal
      ? `${undecided} # a glob for the files that have these columns. They may be named after patients`
      : flow(files.map(local));
  };
  const source = [
    'tables:',
    ...indent(events.flatMap((group) => tableLines(group, pathOf(group)))),
    ...(dictionaries.length > 0 ? ['labels:'] : []),
    ...indent(dictionaries.flatMap((group) => labelLines(group, pathOf(group), events))),
  ];
  return {
    text: experimentText(source, events.every(({ date }) => date) ? '1 month' : 'all'),
    choices: source.filter((line) => line.includes(`: ${undecided} #`)).length,
    unread: [...unused.flatMap(({ files }) => files), ...unreadable.keys()].map(local),
  };
}

function tableLines({ patient, isUnnamed, date, knownAt, codes }: Group, path: string): string[] {
  const caution = isUnnamed ? ' # no column names a patient, so each of these counts as one' : '';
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
      ...(knownAt ? [`knownAt: ${flow(knownAt)}`] : []),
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

function nothingFound(path: string, unreadable: Map<string, string>): InputError {
  const [reason] = unreadable.values();
  return new InputError(
    reason ??
      `Found no table of medical codes at ${path}. Name a CSV, Parquet, .xlsx or NDJSON file, or a folder ` +
        `in one of these layouts: ${Object.keys(layouts).join(', ')}.`,
  );
}
