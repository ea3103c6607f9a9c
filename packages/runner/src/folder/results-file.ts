import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Gate, InputError, isRecord, mapValues, type Results } from '@medvec/core';
import { combineHashes, concealWarning, storedReport } from '../graph/inputs.js';
import { runFiles } from './run-folder.js';
import { parseOrNothing } from './stored-stage.js';

export const resultsVersion = 3;

export function readResults(folder: string): Results {
  const path = join(folder, runFiles.results);
  if (!existsSync(path)) {
    throw new InputError(
      `${folder} holds no finished run: there is no ${runFiles.results}. "medvec run" writes one.`,
    );
  }
  const results = parseOrNothing(path);
  const version = isRecord(results) && Array.isArray(results.scores) ? Number(results.formatVersion) : NaN;
  if (version > resultsVersion)
    throw new InputError(`${path} was written by a later medvec. Upgrade to read it.`);
  if (!(version >= 1)) throw new InputError(`${path} is damaged, or medvec did not write it.`);
  return migrations.slice(version - 1).reduce((older, migrate) => migrate(older), results as Results);
}

const migrations = [fromVersion1, fromVersion2];

/** Version 2 named a confusion's concepts as any one row of the phrases did, so none can be passed on. */
function fromVersion2(results: Results): Results {
  const normalisers = mapValues(results.normalisers, (record) => ({ ...record, confusions: [] }));
  return { ...results, formatVersion: resultsVersion, normalisers };
}

/** Version 1 named every file that a pattern matched, and every system however few patients had it. */
function fromVersion1(results: Results): Results {
  const path = 'the input files';
  const reports = Object.values(results.data);
  const files = [...results.inputs, ...reports.flatMap(({ tables }) => tables)].map((file) => file.path);
  const rareSystems = reports.flatMap(({ rare = [] }) => rare.filter((row) => row.shareOfMentions === 1));
  const aliases = new Map([
    ...[...files, ...files.map((file) => basename(file))].map((name) => [name, path] as const),
    ...rareSystems.map(({ system }) => [system, Gate.otherSystem] as const),
  ]);
  const conceal = (text: string) => Gate.conceal(text, aliases);
  const renamed = <Row extends { system: string }>(row: Row) => ({ ...row, system: conceal(row.system) });
  return {
    ...results,
    inputs: [{ path, sha256: combineHashes(results.inputs.map(({ sha256 }) => sha256)) }],
    data: mapValues(results.data, (data) =>
      storedReport({ ...data, systems: data.systems.map(renamed), rare: data.rare?.map(renamed) }, conceal),
    ),
    warnings: results.warnings.map((warning) => concealWarning(warning, conceal)),
  };
}
