import { expect, onTestFinished, test, vi } from 'vitest';
import { medvec, project } from '../experiments.fixtures.js';
import { createTerminal } from './terminal.js';

const label = 'a\x1b[2Jb\x9b31mc\u202ed';

test('controls in a label are shown as text, in a pipe too, and JSON keeps their values', async () => {
  const { folder: cwd } = project({
    'vectors.txt': '2 2\nTest:a 1 0\nTest:b 0 1\n',
    'labels.csv': `concept,label\nTest:a,${label}\nTest:b,${label}\n`,
  });
  const words = ['neighbours', 'vectors.txt', 'Test:a', '--labels', 'labels.csv'];
  const [text, json] = await Promise.all([medvec(words, { cwd }), medvec([...words, '--json'], { cwd })]);
  expect(text.stdout.split('a\\u001b[2Jb\\u009b31mc\\u202ed')).toHaveLength(3);
  expect(JSON.parse(json.stdout)).toMatchObject([{ label }]);
});

test('CSV in a pipe is exact, and messages never are', () => {
  const [out, error] = [process.stdout, process.stderr].map((stream) =>
    vi.spyOn(stream, 'write').mockReturnValue(true),
  );
  onTestFinished(() => void vi.restoreAllMocks());
  const { print, say } = createTerminal(new AbortController().signal);
  print(label, { exact: true });
  say(label);
  expect(out).toHaveBeenCalledWith(`${label}\n`);
  expect(error).toHaveBeenCalledWith('a\\u001b[2Jb\\u009b31mc\\u202ed\n');
});
