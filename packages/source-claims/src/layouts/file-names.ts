import { basename, dirname } from 'node:path';
import { withoutExtension } from './data-files.js';
import { groupFiles, type Layout } from './layout.js';

/** `measurement` for MEASUREMENT.csv, cdm.measurement_02.csv.gz, measurement_part2.csv and measurement (1).csv. */
function plainName(path: string): string {
  return withoutExtension(basename(path))
    .toLowerCase()
    .replace(/([-_. ](part|chunk|shard))?[-_. ()\d]+$/, '')
    .replace(/^.*\./, '');
}

/** Finds these tables by a file's name or, as for measurement/year=2020/part-0001.parquet, by its folder's. */
export function byFileName(...names: string[]): Layout['find'] {
  return (files, path) =>
    groupFiles(files, (file) => {
      let folder = dirname(file);
      while (/=|^\d+$/.test(basename(folder)) && folder !== path) folder = dirname(folder);
      // The folder of the whole data set may have any name.
      const isPart = folder !== path || /^(part[-_.]|data_\d|[\d_-]+\.)/.test(basename(file));
      return [file, ...(isPart ? [folder] : [])].map(plainName).find((name) => names.includes(name));
    });
}

/** Whether a file's name has the table's in it, as whole words. */
export function mentions(file: string, table: string): boolean {
  return new RegExp(`(?<![a-z])${table.replaceAll('_', '[-_ ]?')}(?![a-z])`, 'i').test(basename(file));
}
