import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expandPath, InputError, type ConceptSource } from '@medvec/sdk';
import { countsFiles, listOf, matchPaths } from '@medvec/sdk/unstable';
import { EdgeList } from './edge-list.js';
import type { GraphOptions } from './options.js';
import { Sites } from './sites.js';
import type { CountsServices } from './services.js';

export function openCounts(options: GraphOptions, services: CountsServices): ConceptSource {
  const { folders, files } = sortPaths(options);
  return folders.length > 0 ? new Sites(folders, services) : new EdgeList(files, options, services);
}

function sortPaths({ path, ...edgeOptions }: GraphOptions) {
  const paths = [...new Set(listOf(path).flatMap(expandPath))];
  const folders = [...new Set(paths.flatMap(sitesAt))];
  const files = paths.filter((path) => sitesAt(path).length === 0);
  if (folders.length > 0 && files.length > 0) {
    throw new InputError(
      `${files[0]} is an edge list, which does not say how it was counted, so it cannot be added to ` +
        `${folders[0]}. Make it a source of its own.`,
      { option: ['path'] },
    );
  }
  const [needless] = Object.keys(edgeOptions);
  if (folders.length > 0 && needless) {
    throw new InputError(`\`${needless}\` is for edge lists. A folder of counts needs only its path.`, {
      option: [needless],
    });
  }
  return { folders, files };
}

/** The counts folders that a path stands for: itself, those just inside it, or the one that it is a file of. */
function sitesAt(path: string): string[] {
  const isSite = (folder: string) => existsSync(join(folder, countsFiles.manifest));
  if (!statSync(path).isDirectory()) {
    return Object.values(countsFiles).includes(basename(path)) && isSite(dirname(path))
      ? [dirname(path)]
      : [];
  }
  // A site that lacks its manifest is still listed, so that it is reported instead of passed over.
  const inside = Object.values(countsFiles).flatMap((name) => matchPaths(join(path, '*', name)).map(dirname));
  if (isSite(path)) return [path];
  if (inside.length > 0) return [...new Set(inside)];
  throw new InputError(
    `${path} has no ${countsFiles.manifest}, so it is not a folder from \`medvec counts\`. For an edge list, name its file.`,
    { option: ['path'] },
  );
}
