import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runExperiment } from 'medvec';
import { expect, onTestFinished, test } from 'vitest';
import { sourceOf, topicBags, train } from './skipgram.fixtures.js';

const bags = topicBags(500);
const topics = sourceOf([bags]);

function checkpointOf(saved = undefined) {
  const written = [];
  return {
    written,
    enabled: true,
    read: async () => saved,
    write: async (parts) => written.push(Buffer.concat(parts)),
  };
}

test.each([
  ['bags', { loss: 'hierarchical-softmax' }, 4],
  ['sampled edges', { samples: 20_000 }, 9],
])('on %s, it resumes from the middle to the same bytes and losses', async (_, options, checkpoints) => {
  const first = checkpointOf();
  const whole = await train([topics], options, { checkpoint: first });
  expect(first.written).toHaveLength(checkpoints);
  const second = checkpointOf(first.written[1]);
  expect(await train([topics], options, { checkpoint: second, threads: 2 })).toEqual(whole);
  expect(second.written).toEqual(first.written.slice(2));
});

test('starts again from a checkpoint that is cut short, and refuses a newer one', async () => {
  const first = checkpointOf();
  const whole = await train([topics], {}, { checkpoint: first });
  for (const length of [0, 10, 500]) {
    expect(
      await train([topics], {}, { checkpoint: checkpointOf(first.written[0].subarray(0, length)) }),
    ).toEqual(whole);
  }
  const newer = checkpointOf(Buffer.from('{"formatVersion":2}\n'));
  await expect(train([topics], {}, { checkpoint: newer })).rejects.toThrow('formatVersion 2');
});

test('after kill -9, a run resumes to the same bytes', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'medvec-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, 'documents.txt');
  writeFileSync(path, bags.map((bag) => `${bag.join(' ')}\n`).join(''));
  const config = {
    sources: { documents: { use: 'text', path, system: 'T' } },
    embeddings: {
      topics: { source: 'documents', trainer: { use: 'skipgram', dimensions: 8, subsample: 0 } },
    },
  };
  const [killed, whole] = [join(folder, 'killed'), join(folder, 'whole')];
  const script = `
    import { runExperiment } from 'medvec';
    await runExperiment(${JSON.stringify(config)}, {
      out: ${JSON.stringify(killed)},
      onProgress: ({ task, done, total }) => task === 'Training skip-gram' && done > total / 2 && process.kill(process.pid, 'SIGKILL'),
    });`;
  const options = { cwd: join(import.meta.dirname, '../../..'), env: { ...process.env, TMPDIR: folder } };
  expect(spawnSync(process.execPath, ['--input-type=module', '-e', script], options).signal).toBe('SIGKILL');

  const messages = [];
  await runExperiment(config, { out: killed, onProgress: ({ message }) => messages.push(message) });
  await runExperiment(config, { out: whole });
  expect(messages).toContainEqual(expect.stringContaining('Resuming skip-gram from its checkpoint'));
  const vectors = (out) => readFileSync(join(out, 'embeddings/topics.txt'), 'utf8');
  expect(vectors(killed)).toBe(vectors(whole));
});
