import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError, type Progress } from '@medvec/sdk';
import { once } from '@medvec/sdk/unstable';
import type { Launch } from './launch.js';
import { causeIn, readProgress } from './messages.js';

interface Settings {
  scratch: string;
  /** In seconds: how long a statement may go without a running task. */
  timeout: number;
  signal: AbortSignal;
  progress: Progress;
}

/** Sets results apart from prompts and other chatter. */
export const rowMark = 'medvec.row ';
/** Spark redraws its progress bar at least this often. */
const redrawSeconds = 60;
const graceMilliseconds = 10_000;
const mostMessagesKept = 1 << 18;

/**
 * One `spark-sql` process, which is given a statement at a time. Statements go by file, since it echoes what it
 * is typed and keeps that in a history. A statement that fails ends the session.
 */
export class SparkSession {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly lines: AsyncIterator<string, undefined>;
  private readonly closed: Promise<unknown>;
  private queue: Promise<unknown> = Promise.resolve();
  private watchdog: NodeJS.Timeout | undefined;
  private stalled = false;
  private messages = '';

  constructor(
    { program, args, env }: Launch,
    private readonly settings: Settings,
  ) {
    this.child = spawn(program, args, { cwd: settings.scratch, env });
    this.closed = new Promise((resolve) => this.child.once('close', resolve));
    this.child.on('error', (error) => this.hear(`Error: ${error.message}\n`));
    // A process that has died is noticed by the end of its output.
    this.child.stdin.on('error', () => {});
    this.child.stderr.setEncoding('utf8').on('data', (text: string) => this.hear(text));
    this.lines = createInterface({ input: this.child.stdout })[Symbol.asyncIterator]();
    settings.signal.addEventListener('abort', this.stop);
  }

  /** Runs a statement after those before it, and gives the rest of each line that it prints after `rowMark`. */
  run(statement: string): Promise<string[]> {
    const result = this.queue.then(() => this.submit(statement));
    this.queue = result;
    return result;
  }

  readonly close = once(async () => {
    this.settings.signal.removeEventListener('abort', this.stop);
    const ended = () =>
      Promise.race([this.closed.then(() => true), sleep(graceMilliseconds, false, { ref: false })]);
    this.child.kill();
    if (await ended()) return;
    this.child.kill('SIGKILL');
    this.child.stdout.push(null);
    await ended();
  });

  private readonly stop = () => void this.close();

  private async submit(statement: string): Promise<string[]> {
    const { scratch, signal, timeout } = this.settings;
    signal.throwIfAborted();
    const file = join(scratch, 'statement.sql');
    // A file is abandoned at its first failure, but the next line typed is run whatever happened.
    await writeFile(file, `${statement};\nSET medvec.state=passed;\n`, { mode: 0o600 });
    this.child.stdin.write('source statement.sql;\nSET medvec.state=ready;\n');
    this.allow(timeout);
    const rows: string[] = [];
    let passed = false;
    for (let line; (line = (await this.lines.next()).value) !== undefined;) {
      const mark = line.indexOf(rowMark);
      if (mark >= 0) rows.push(line.slice(mark + rowMark.length));
      else if (/medvec\.state\s+passed/.test(line)) passed = true;
      else if (/medvec\.state\s+ready/.test(line)) break;
    }
    clearTimeout(this.watchdog);
    this.watchdog = undefined;
    await rm(file, { force: true });
    if (passed) {
      this.messages = '';
      return rows;
    }
    await this.close();
    signal.throwIfAborted();
    throw this.failure();
  }

  private failure(): Error {
    const cause = causeIn(this.messages);
    if (this.stalled) {
      return new InputError(
        `Spark ran no task for ${this.settings.timeout} seconds. Check that its master can be reached and has ` +
          `workers with free cores and memory, or raise \`timeout\`.${cause ? `\n${cause}` : ''}`,
        { option: ['engine'] },
      );
    }
    const ending = this.child.signalCode ?? `exit status ${this.child.exitCode}`;
    const message = `Spark failed. ${cause || `spark-sql ended with ${ending}.`}`;
    const isUsers =
      /\[(TABLE_OR_VIEW_NOT_FOUND|PATH_NOT_FOUND|UNABLE_TO_INFER_SCHEMA|INVALID_IDENTIFIER|FAILED_READ_FILE|CANNOT_MERGE)/;
    return isUsers.test(cause) ? new InputError(message, { option: ['tables'] }) : new Error(message);
  }

  private hear(text: string): void {
    const tasks = readProgress(text);
    if (tasks) this.settings.progress('Spark tasks', tasks.done, tasks.total);
    if (tasks?.running && this.watchdog) this.allow(this.settings.timeout + redrawSeconds);
    this.messages = (this.messages + text).slice(-mostMessagesKept);
  }

  private allow(seconds: number): void {
    clearTimeout(this.watchdog);
    const giveUp = () => {
      this.stalled = true;
      this.stop();
    };
    this.watchdog = setTimeout(giveUp, Math.min(seconds * 1000, 2 ** 31 - 1));
  }
}
