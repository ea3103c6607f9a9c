import { withReader } from '@medvec/coding';
import type { NormaliserModel } from '@medvec/core';
import { englishReader } from '@medvec/reader-english';
import { createTables } from '@medvec/tables';
import { wordingsOf } from '@medvec/text';

/** Each flag of a mention, and whether a row's labels say that it holds. */
const flags = {
  negated: (cells: string[]) => cells[3] === 'Negated',
  past: (cells: string[]) => cells[4] === 'Historical',
  hypothetical: (cells: string[]) => cells[4] === 'Not particular',
};

/**
 * Looks for each row's condition in its sentence, both in lower case. One that is not found counts as having no
 * flag. The triggers were written with the odd rows in view, and the even ones are held out.
 */
export async function scoreContext(path: string, scratch: string) {
  const tables = createTables({ scratch, threads: 1 });
  const english = englishReader();
  const rows = [];
  for await (const { cells } of (await tables.open(path, { delimiter: '\t', quoted: false })).rows()) {
    const wordings = wordingsOf({
      terminology: [{ concept: 'condition', name: cells[1].toLowerCase() }],
      examples: [],
    });
    const [mentions] = await withReader(
      { rank: () => Promise.resolve([]) } as unknown as NormaliserModel,
      english,
      { wordings },
    ).annotate([cells[2].toLowerCase()]);
    rows.push({ cells, mention: mentions.at(0) });
  }
  await tables.close();
  return [rows.filter((_, row) => row % 2 === 0), rows.filter((_, row) => row % 2 === 1)].flatMap(
    (all, isHeldOut) =>
      (Object.keys(flags) as (keyof typeof flags)[]).map((flag) => {
        // The kit counts what has resolved as denied, where medvec says that it did happen.
        const half = all.filter(({ cells }) => flag !== 'negated' || !/resol(ved|ution)/i.test(cells[2]));
        const given = half.filter(({ mention }) => mention?.[flag]);
        const labelled = half.filter(({ cells }) => flags[flag](cells)).length;
        const right = given.filter(({ cells }) => flags[flag](cells)).length;
        return {
          half: isHeldOut ? 'held out' : 'tuning',
          flag,
          labelled,
          f1: (2 * right) / (given.length + labelled),
        };
      }),
  );
}
