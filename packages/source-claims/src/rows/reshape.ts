import { InputError, isInputError, type OptionPath, type Tables } from '@medvec/sdk';
import { Header, quoteName, quoteText } from '@medvec/sdk/tables';
import { messageOf } from '@medvec/sdk/unstable';

import type { Relation } from '../engines/engine.js';

const harmlessTableFunctions = ['unnest', 'range', 'generate_series', 'json_each', 'json_tree'];

/** The result of a user's `sql` over the named inputs. */
export async function reshape(
  tables: Tables,
  sql: string,
  inputs: Record<string, Relation[]>,
  option: OptionPath,
): Promise<Relation> {
  const select = sql.replace(/;\s*$/, '');
  await refuseOtherInputs(tables, select, Object.keys(inputs), option);
  const named = Object.entries(inputs).map(
    ([name, files]) =>
      `${name} AS NOT MATERIALIZED (${files.map(({ from }) => `FROM ${from}`).join(' UNION ALL BY NAME ')})`,
  );
  const result = `(WITH ${named.join(', ')} FROM (${select}\n))`;
  const described = await blameSql(option, tables.query<{ column_name: string }>(`DESCRIBE FROM ${result}`));
  const columns = described.map((column) => column.column_name);
  const asText = columns.map(quoteName).map((column) => `${column}::VARCHAR AS ${column}`);
  const files = Object.values(inputs).flat();
  return {
    header: new Header(`The result of \`sql\` over ${files[0].header.path}`, columns),
    from: `(SELECT ${asText.join(', ')} FROM ${result})`,
    cell: quoteName,
  };
}

/** DuckDB's objections to a user's query are faults of the config. */
export async function blameSql<Result>(option: OptionPath, work: Promise<Result>): Promise<Result> {
  try {
    return await work;
  } catch (error) {
    const [message] = messageOf(error).split('\n\n');
    if (
      isInputError(error) ||
      !/\b(Parser|Binder|Catalog|Conversion|Invalid Input|Out of Range) Error/.test(message)
    ) {
      throw error;
    }
    throw new InputError(`The query failed. ${message}`, { option, cause: error });
  }
}

interface SyntaxNode {
  type?: unknown;
  table_name?: string;
  function?: { function_name?: string };
  cte_map?: { map: { key: string }[] };
}

/** A query that opened files or addresses itself could reach the network, and would get past the cache. */
async function refuseOtherInputs(tables: Tables, select: string, inputs: string[], option: OptionPath) {
  const [{ tree }] = await tables.query<{ tree: string }>(
    `SELECT json_serialize_sql(${quoteText(select)}) AS tree`,
  );
  const parsed = JSON.parse(tree) as { error_message?: string; statements?: object[] };
  if (parsed.statements?.length !== 1) {
    throw new InputError(`\`sql\` must be one SELECT. ${parsed.error_message ?? ''}`.trim(), { option });
  }
  const allowed = new Set(inputs);
  const read: string[] = [];
  const visit = (node: SyntaxNode) => {
    // DuckDB takes an unknown table for a file only if its name has a dot.
    for (const { key } of node.cte_map?.map ?? []) if (/^\w+$/.test(key)) allowed.add(key.toLowerCase());
    const { schema_name: schema, catalog_name: catalogue } = node as Record<string, string | undefined>;
    if (node.type === 'BASE_TABLE') read.push([catalogue, schema, node.table_name].filter(Boolean).join('.'));
    if (node.type === 'SHOW_REF') read.push('DESCRIBE or SHOW');
    const called = node.type === 'TABLE_FUNCTION' ? (node.function?.function_name ?? '') : undefined;
    if (called !== undefined && !harmlessTableFunctions.includes(called)) read.push(`${called}()`);
    for (const child of Object.values(node))
      if (child && typeof child === 'object') visit(child as SyntaxNode);
  };
  visit(parsed.statements[0]);
  const other = read.find((name) => !allowed.has(name.toLowerCase()));
  if (other !== undefined) {
    throw new InputError(
      `\`sql\` may read only ${inputs.join(' and ')}, not ${other}. Name files in \`path\` and \`join.path\`.`,
      { option },
    );
  }
}
