import { systemOf } from '@medvec/codes';
import { InputError, remember } from '@medvec/core';
import { valueSetDescription } from './value-set.js';
import { writtenCode } from './written-code.js';

/** Oracle's limit. */
const longestList = 1000;

/** A condition for `WHERE`, on a column `code`, and also on `system` where the list has several. */
export function toSql(concepts: readonly { key: string }[], options: { undotted?: boolean } = {}): string {
  if (concepts.length === 0) throw new InputError('A SQL list needs at least one concept.');
  const bySystem = new Map<string, Set<string>>();
  for (const { key } of concepts)
    remember(bySystem, systemOf(key), () => new Set()).add(literal(writtenCode(key, options)));

  const terms = [...bySystem].flatMap(([system, own]) => {
    const codes = [...own];
    const ofSystem = bySystem.size > 1 ? `system = ${literal(system)} AND ` : '';
    return Array.from({ length: Math.ceil(codes.length / longestList) }, (_, part) => {
      const lines = codes.slice(part * longestList, (part + 1) * longestList).join(',\n    ');
      return `${ofSystem}code IN (\n    ${lines}\n  )`;
    });
  });
  return `-- ${valueSetDescription}\n(\n  ${terms.join('\n  OR ')}\n)\n`;
}

/** In MySQL, Spark and BigQuery a backslash escapes the quote after it, so no one spelling of it is safe. */
function literal(text: string): string {
  if (/[\\\p{Cc}]/u.test(text)) {
    throw new InputError(
      `${JSON.stringify(text)} holds a backslash or a control character, which databases read differently. ` +
        'Write the list as a table, and join to that.',
    );
  }
  return `'${text.replaceAll("'", "''")}'`;
}
