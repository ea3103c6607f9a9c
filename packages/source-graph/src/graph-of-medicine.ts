import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expandPath, InputError } from '@medvec/sdk';
import { listOf, matchPaths } from '@medvec/sdk/unstable';
import type { GraphOptions } from './options.js';

/** The file names of Finlayson, LePendu and Shah (2014), which state the way of counting and the interval. */
const edgeFile = /^cofreqs_concepts_(per(?:Bin|Pat)_[a-z0-9]+)\.txt/i;
/** The counts that Choi, Chiu and Sontag trained on. */
const usualEdges = 'cofreqs_concepts_perBin_7d.txt*';

/** Spells out the tables that go with the graph of medicine, so that a change to any of them is noticed. */
export function expandGraphOfMedicine(options: GraphOptions): GraphOptions {
  const paths = listOf(options.path).flatMap(expandPath).map(edgesIn);
  const [path] = paths;
  const counting = paths.map((file) => edgeFile.exec(basename(file))?.[1]).find(Boolean);
  if (!counting) return options;
  if (paths.length > 1) {
    throw new InputError(
      'Each file of the graph of medicine counts the same records in another way or by another interval, so ' +
        `they cannot be added up. Name one of ${paths.map((file) => basename(file)).join(', ')}.`,
      { option: ['path'] },
    );
  }
  const ids = options.ids ?? findNear(path, '2b_concept_ID_to_CUI.txt*');
  if (!ids && !options.system) {
    throw new InputError(
      `${basename(path)} names concepts by ids of its own. Put 2b_concept_ID_to_CUI.txt beside it, or give ` +
        'its path as `ids`.',
      { option: ['path'] },
    );
  }
  return {
    ...options,
    path,
    ids,
    system: options.system ?? 'CUI',
    names: options.names ?? findNear(path, '2a_concept_ID_to_string.txt*'),
    mentions: options.mentions ?? findNear(path, `singlets_concepts_${counting}.txt*`),
  };
}

function edgesIn(path: string): string {
  return (statSync(path).isDirectory() && findWithin(path, usualEdges)) || path;
}

function findWithin(folder: string, name: string): string | undefined {
  return ['', '*', '*/*'].flatMap((between) => matchPaths(join(folder, between, name)))[0];
}

/** The download unpacks into numbered folders that lie side by side, such as `1_Cofrequency_Counts`. */
function findNear(edges: string, name: string): string | undefined {
  const folder = dirname(edges);
  const numbered = [folder, dirname(folder)].find((above) => /^\d_/.test(basename(above)));
  return matchPaths(join(folder, name))[0] ?? (numbered && findWithin(dirname(numbered), name));
}
