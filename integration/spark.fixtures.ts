import { vi } from 'vitest';
import { addParquet, claimsOf, folderOf } from '../packages/source-claims/src/claims.fixtures.js';
import { sparkEnvironment } from './spark-cluster.js';

/** A claims source on Spark, in one JVM. */
export async function onSpark(queries, options) {
  for (const [name, value] of Object.entries(sparkEnvironment)) vi.stubEnv(name, value);
  const folder = await addParquet(folderOf({}), queries);
  const settings = ['--conf', 'spark.sql.shuffle.partitions=2', '--conf', `spark.local.dir=${folder}`];
  const home = ['--driver-java-options', `-Duser.home=${folder}`];
  const engine = { use: 'spark', master: 'local[1]', arguments: [...settings, ...home] };
  return claimsOf(folder, { ...options, engine });
}

export const rows = (id, day) =>
  `SELECT ${id} AS id, '${day}' AS day, 'a' AS code FROM range(1, 13) AS ids(n)`;
