import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { onExit } from 'signal-exit';

/** Keeps every JVM on the loopback address, and small and quick to start. */
export const sparkEnvironment = {
  SPARK_LOCAL_IP: '127.0.0.1',
  SPARK_LOCAL_HOSTNAME: '127.0.0.1',
  JAVA_TOOL_OPTIONS: '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dspark.master.rest.enabled=false',
};

/** A port that was just free, on which nothing listens. */
export async function closedPort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A standalone master and its workers. `stop` ends them and their executors. */
export class Cluster {
  daemons = [];

  constructor(folder) {
    if (!process.env.SPARK_HOME)
      throw new Error('Set SPARK_HOME to the folder of Spark (see docs/spark.md).');
    this.folder = folder;
  }

  async start(workers) {
    const port = await closedPort();
    this.master = `spark://127.0.0.1:${port}`;
    await this.launch('master.Master', ['--port', `${port}`], /elected leader/).ready;
    this.workers = Array.from({ length: workers }, (_, index) => {
      const resources = [
        '--cores',
        '1',
        '--memory',
        '1g',
        '--work-dir',
        join(this.folder, `worker-${index}`),
      ];
      return this.launch('worker.Worker', [...resources, this.master], /Successfully registered with master/);
    });
    await Promise.all(this.workers.map(({ ready }) => ready));
  }

  async stop() {
    await Promise.all(this.daemons.map((daemon) => daemon.kill()));
  }

  launch(role, args, readiness) {
    const child = spawn(
      join(process.env.SPARK_HOME, 'bin', 'spark-class'),
      [`org.apache.spark.deploy.${role}`, '--host', '127.0.0.1', '--webui-port', '0', ...args],
      {
        cwd: this.folder,
        env: {
          ...process.env,
          ...sparkEnvironment,
          SPARK_LOCAL_DIRS: this.folder,
          SPARK_DAEMON_MEMORY: '256m',
        },
        // A group of its own, so that a worker and its executors can be ended together.
        detached: true,
      },
    );
    const closed = once(child, 'close');
    const killGroup = () => {
      if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, 'SIGKILL');
    };
    onExit(killGroup);
    const daemon = { log: '', kill: () => (killGroup(), closed) };
    daemon.ready = new Promise((resolve, reject) => {
      for (const output of [child.stdout, child.stderr]) {
        output.on('data', (text) => readiness.test((daemon.log += text)) && resolve());
      }
      closed.then(() => reject(new Error(`${role} ended:\n${daemon.log}`)), reject);
    });
    this.daemons.push(daemon);
    return daemon;
  }
}
