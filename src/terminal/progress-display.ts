import { formatCount } from '@medvec/core';
import type { RunEvent } from '@medvec/runner';
import { formatDuration, oneLine, printable } from './text.js';

type ProgressEvent = Extract<RunEvent, { type: 'progress' }>;
type Screen = Pick<NodeJS.WriteStream, 'write' | 'isTTY' | 'columns'>;

const barWidth = 20;
const clearLine = '\r\x1b[K';

/** Shows a run's events: a bar that is redrawn on a terminal, and an occasional plain line anywhere else. */
export class ProgressDisplay {
  private task: { name: string; began: number; doneThen: number; done: number } | undefined;
  private lastShown: number;
  private hasBar = false;

  constructor(
    private readonly screen: Screen,
    private readonly now = () => performance.now() / 1000,
  ) {
    this.lastShown = now();
  }

  show(event: RunEvent): void {
    if (event.type === 'progress') this.showProgress(event);
    else if (event.type === 'message')
      this.line(`${event.level === 'warn' ? 'Warning: ' : ''}${event.stage}: ${event.message}`);
    else if (event.state === 'started') this.status(`${event.stage}: started`);
    else
      this.line(
        `${event.stage}: ${event.state === 'reused' ? 'unchanged, reused' : `done in ${formatDuration(event.seconds)}`}`,
      );
  }

  line(text: string): void {
    this.clear();
    this.screen.write(`${printable(text)}\n`);
  }

  clear(): void {
    if (this.hasBar) this.screen.write(clearLine);
    this.hasBar = false;
  }

  private showProgress({ stage, task, done, total }: ProgressEvent): void {
    const now = this.now();
    const name = `${stage}: ${task}`;
    // Timed from the first report, since a resumed task does not begin at nought.
    if (this.task?.name !== name || done < this.task.done)
      this.task = { name, began: now, doneThen: done, done };
    this.task.done = done;
    if (now - this.lastShown < (this.screen.isTTY ? 0.1 : 10)) return;
    this.lastShown = now;
    if (!total) return this.status(`${name} ${formatCount(done)}`);

    const share = Math.min(1, done / total);
    const filled = Math.round(share * barWidth);
    const bar = this.screen.isTTY ? ` ${'█'.repeat(filled)}${'░'.repeat(barWidth - filled)}` : '';
    const { began, doneThen } = this.task;
    const left =
      done > doneThen && share < 1
        ? `, ${formatDuration(((now - began) * (total - done)) / (done - doneThen))} left`
        : '';
    this.status(name, `${bar} ${Math.floor(share * 100)}%${left}`);
  }

  /** A line that wrapped could not be redrawn, so the name gives way. */
  private status(name: string, figures = ''): void {
    if (!this.screen.isTTY) return this.line(name + figures);
    const width = (this.screen.columns || 80) - 1;
    const shown = oneLine(name).slice(0, Math.max(0, width - figures.length)) + figures;
    this.screen.write(clearLine + shown.slice(-width));
    this.hasBar = true;
  }
}
