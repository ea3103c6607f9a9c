import { expect, test } from 'vitest';
import { ProgressDisplay } from './progress-display.js';

/** What is written for a task of 100 steps that has done `done` after `done` seconds. */
function shown(screen, steps) {
  let now = 0;
  const written = [];
  const display = new ProgressDisplay({ ...screen, write: (text) => written.push(text) }, () => now);
  for (now of steps)
    display.show({ type: 'progress', stage: 'embeddings.a', task: 'training', done: now, total: 100 });
  return written;
}

test('a terminal gets a bar with the time remaining', () => {
  expect(shown({ isTTY: true, columns: 80 }, [0, 25])).toEqual([
    '\r\x1b[Kembeddings.a: training █████░░░░░░░░░░░░░░░ 25%, 1 min 15 s left',
  ]);
});

test('a narrow terminal keeps the figures and cuts the name', () => {
  expect(shown({ isTTY: true, columns: 46 }, [0, 50])).toEqual([
    '\r\x1b[Kembedding ██████████░░░░░░░░░░ 50%, 50 s left',
  ]);
});

test('a pipe gets a plain line every ten seconds', () => {
  expect(shown({ isTTY: false }, [0, 5, 10, 15, 50])).toEqual([
    'embeddings.a: training 10%, 1 min 30 s left\n',
    'embeddings.a: training 50%, 50 s left\n',
  ]);
});
