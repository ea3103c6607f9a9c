import { basename } from 'node:path';
import { InputError, message, total, type Log, type OptionPath } from '@medvec/core';
import { codeAdvice, readCodeColumn } from './column.js';
import type { CodeProblem } from './reading.js';
import type { SystemRule } from './system-rule.js';

export interface ColumnPlace {
  path: string;
  column?: string;
  /** The option that declares the column's system. */
  option: OptionPath;
  /** What becomes of cells that are no code, if they are not left out. */
  fate?: string;
}

/** The key of each cell that has one. With no `system`, cells are full keys. The others are counted in the log. */
export function readKeys(
  cells: Iterable<string>,
  system: SystemRule | undefined,
  { path, column, option, fate = 'left out' }: ColumnPlace,
  log: Log,
): Map<string, string> {
  const tally = new Map<string, number>();
  for (const cell of cells) tally.set(cell, (tally.get(cell) ?? 0) + 1);
  const within = column ? `, column ${column}` : '';
  const { keys, codes, leftOut, examples, warnings } = readCodeColumn(system, tally, {
    where: path + within,
    option,
  });

  for (const warning of warnings) log.warn(message`${warning}`);
  for (const [problem, count] of Object.entries(leftOut) as [CodeProblem, number][]) {
    const sample = `Such as "${examples[problem]!.join('", "')}". ${codeAdvice[problem]}`;
    if (keys.size === 0) {
      throw new InputError(
        `${path}${within} holds no ${typeof system === 'string' ? system : 'well-formed'} codes. ${sample}`,
        {
          option,
        },
      );
    }
    log.warn(
      message`${basename(path)}${within}: ${total(count)} of ${total(codes)} codes ${fate}: ${problem}.`,
    );
    log.detail(sample);
  }
  return keys;
}
