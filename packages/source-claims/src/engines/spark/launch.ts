import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { connect } from 'node:net';
import { delimiter, join, resolve } from 'node:path';
import { InputError } from '@medvec/sdk';
import type { EngineOptions } from '../../options/options.js';

const connectSeconds = 10;

/** The user's own `arguments` come after these, and so can overrule them. */
const settings = {
  // Its pages would show the queries to anyone on the network.
  'spark.ui.enabled': false,
  'spark.ui.showConsoleProgress': true,
  'spark.log.level': 'ERROR',
  'spark.sql.session.timeZone': 'UTC',
  // A folder named code=0389 must keep its zero.
  'spark.sql.sources.partitionColumnTypeInference.enabled': false,
  // Otherwise a file from pandas cannot be opened at all.
  'spark.sql.legacy.parquet.nanosAsLong': true,
  // Tables of codes are views over long literals, which are then parsed once.
  'spark.sql.legacy.storeAnalyzedPlanForView': true,
  // Wide rows of codes make methods that are too long for the JVM to compile.
  'spark.sql.codegen.hugeMethodLimit': 8000,
  'spark.sql.optimizer.canChangeCachedPlanOutputPartitioning': true,
  'spark.sql.execution.topKSortFallbackThreshold': 10_000,
};

export interface Launch {
  program: string;
  args: string[];
  env: NodeJS.ProcessEnv;
}

/** How to start `spark-sql`, once it is known to be there and its master to answer. No shell reads any of it. */
export async function prepareLaunch(options: EngineOptions, needsCatalogue: boolean): Promise<Launch> {
  const home = options.home ?? (process.env.SPARK_HOME || undefined);
  const program = findSparkSql(home);
  if (options.master) await checkMaster(options.master);
  const all = { ...settings, ...(!needsCatalogue && { 'spark.sql.catalogImplementation': 'in-memory' }) };
  return {
    program,
    args: [
      ...(options.master ? ['--master', options.master] : []),
      ...['--name', 'medvec'],
      ...Object.entries(all).flatMap(([key, value]) => ['--conf', `${key}=${value}`]),
      ...(options.arguments ?? []),
    ],
    env: { ...process.env, SPARK_HOME: home && resolve(home) },
  };
}

function findSparkSql(home: string | undefined): string {
  const folders = home ? [join(home, 'bin')] : (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const program = folders.map((folder) => resolve(folder, 'spark-sql')).find((path) => existsSync(path));
  if (program) return program;
  throw new InputError(
    `Spark was not found: there is no spark-sql ${home ? `in ${folders[0]}` : 'on the PATH'}. Install Spark and set ` +
      'SPARK_HOME or `engine.home` to its folder, or remove `engine` to count on this machine.',
    { option: ['engine'] },
  );
}

/** Spark itself takes a minute to give up on a standalone master. */
async function checkMaster(master: string): Promise<void> {
  const addresses = /^spark:\/\/(.*)$/.exec(master)?.[1].split(',');
  if (!addresses) return;
  if ((await Promise.all(addresses.map(answers))).includes(true)) return;
  throw new InputError(
    `Spark's master ${master} cannot be reached. Check that it is running, and its host and port.`,
    { option: ['engine', 'master'] },
  );
}

async function answers(address: string): Promise<boolean> {
  const [, host, port] = /^\[?(.+?)\]?:(\d{1,5})\/?$/.exec(address) ?? [];
  if (!host || Number(port) > 65_535) return false;
  const socket = connect(Number(port), host);
  try {
    await once(socket, 'connect', { signal: AbortSignal.timeout(connectSeconds * 1000) });
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}
