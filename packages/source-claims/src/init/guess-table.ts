import { basename } from 'node:path';
import { columnWords, encounterWords, idWord, patientColumn } from '@medvec/sdk/unstable';
import { dayOf, possibleOrders } from '../dates/day.js';
import { areKeys, guessSystem, kindWords, systemWords, type SystemGuess } from './guess-system.js';
import { mostly, type Column, type Sample } from './sample.js';

const idWords = new RegExp(`\\b${idWord}$`);
/** What a survey draws, once from each person. */
const sampledWords = new RegExp(`^((visit|discharge|record) ?)?${idWord}$`);
const codeWords = [
  /\b(icd|codes?|concept)\b/,
  ...Object.values(kindWords),
  ...systemWords.map(([words]) => words),
];
const notCodeWords =
  /\b(version|ver|vrsn|type|system|vocabulary|date|dt|time|flag|ind|poa|desc|description|label|count|seq|amt|cost|qty|days|dose|value|result|units?|zip|post|postal|state|county|country|sex|gender|race|status)\b/;
const otherDayWords = /\b(birth\w*|dob|death\w*|dod|end|thru|stop|paid)\b/;
const labelWords = /\b(label|name|desc|description|title)$/;

export interface CodesGuess {
  columns: string | string[];
  /** What the columns' names share, in words. */
  stem: string;
  guess: SystemGuess;
}

export interface TableGuess {
  patient?: string;
  /** No column names a patient, and `patient` is the table's only id. */
  isUnnamed: boolean;
  date?: string;
  /** As in a file that `medvec events` wrote. */
  knownAt?: string;
  codes: CodesGuess[];
  /** If it has the look of a dictionary. */
  labels?: { code: string; label: string; stem: string; guess: SystemGuess };
}

/** What each column is for, by its name and its first values. */
export function guessTable({ header, columns }: Sample): TableGuess {
  const named = (pattern: RegExp) => columns.find(({ words }) => pattern.test(words));
  const fileWords = columnWords(basename(header.path));
  const patient = patientsIn(columns);
  const others = columns.filter((column) => column !== patient);
  const known = named(/^known at$/);
  const days = others.filter((column) => column !== known && !otherDayWords.test(column.words));
  // One that is named as a date and cannot be read is taken too: `medvec check` then asks for its format.
  const date =
    days.find(holdsDates) ??
    days.find(({ words, filled }) => /\b(date|dt)\b/.test(words) && filled.length > 0);

  const runs = new Map<string, Column[]>();
  for (const column of others.filter(mayHoldCodes))
    runs.set(stemOf(column), [...(runs.get(stemOf(column)) ?? []), column]);
  const codes = [...runs]
    .filter(([, run]) => run.some(({ filled }) => filled.length > 0))
    .map(([stem, run]) => ({
      columns: patternFor(run, header),
      stem,
      guess: guessSystem(run, columns, fileWords),
    }));

  const label = named(labelWords);
  const code = columns.find((column) => column !== label && mayHoldCodes(column));
  return {
    patient: (patient ?? onlyId(others, date))?.name,
    isUnnamed: !patient,
    date: date?.name,
    knownAt: date && known?.name,
    codes,
    labels: label &&
      code && {
        code: code.name,
        label: label.name,
        stem: stemOf(code),
        guess: guessSystem([code], columns, fileWords),
      },
  };
}

export function patientsIn(columns: Column[]): Column | undefined {
  const found = patientColumn(columns.map(({ name }) => name));
  return columns.find(({ name }) => name === found);
}

/**
 * An encounter's id is no patient's: one person's visits would pass `minPatients` alone. But a survey has one undated
 * row for each person, and a bare `id` that comes back on other days is not an encounter's.
 */
function onlyId(columns: Column[], date: Column | undefined): Column | undefined {
  const [id, ...others] = columns.filter((column) => idWords.test(column.words) && !mayHoldCodes(column));
  if (!id || others.length > 0 || !sampledWords.test(id.words)) return undefined;
  const ids = new Set(id.cells).size;
  if (encounterWords.test(id.words)) return !date && ids === id.cells.length ? id : undefined;
  return !date || new Set(id.cells.map((cell, row) => `${cell} ${date.cells[row]}`)).size > ids
    ? id
    : undefined;
}

function holdsDates({ filled, words }: Column): boolean {
  const isDay = (text: string) => {
    const day = text.replace(/[ T:]+\d\d?:\d\d.*/, '');
    return possibleOrders(day).some((order) => dayOf(day, order) !== undefined);
  };
  return !/\b(id|ndc)\b/.test(words) && mostly(filled, isDay);
}

function mayHoldCodes(column: Column): boolean {
  const { words, filled } = column;
  const isNamed = codeWords.some((pattern) => pattern.test(words)) && !notCodeWords.test(words);
  return (isNamed || areKeys(filled)) && !holdsDates(column);
}

/** `dx01` and `dx02` are one run, but `icd9` and `icd10` are not. */
function stemOf({ words }: Column): string {
  return words.replace(/(?<!\bicd) \d+$/, '');
}

function patternFor(run: Column[], header: Sample['header']): string | string[] {
  const names = run.map(({ name }) => name);
  if (names.length === 1) return names[0];
  const patterns = [names[0].replace(/\d(?=\d*$)/g, '?'), names[0].replace(/\d+$/, '*')];
  return patterns.find((pattern) => header.find(pattern).join() === names.join()) ?? names;
}
