import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { python } from '../bench/harness/python.js';
import { codeBlocks, readPage } from './manual.js';

const endOfCell = '\f';

/**
 * Does what a reader would: saves the page's files and runs its code. Gives the page with each `output` block
 * replaced by what the code before it printed, and all that was printed.
 */
export async function follow(page, { cwd, env }) {
  const run = async (program, ...words) => (await promisify(execFile)(program, words, { cwd, env })).stdout;
  const blocks = codeBlocks(page);
  let cells;
  const runners = {
    sh: (text) => run('bash', '-euc', text),
    js: (text) => run('node', '--input-type=module', '-e', text),
    // A page's Python blocks share their variables, as a notebook's cells do.
    async python() {
      const script = blocks
        .filter(({ language }) => language === 'python')
        .map(({ text }) => `${text}print(end=${JSON.stringify(endOfCell)})\n`);
      cells ??= (await run(python(), '-c', script.join(''))).split(endOfCell);
      return cells.shift();
    },
  };

  const source = readPage(page);
  const printed = [];
  let filled = '';
  let copied = 0;
  for (const { language, text, start, file } of blocks) {
    if (file) writeFileSync(join(cwd, file), text);
    else if (language in runners) printed.push(await runners[language](text));
    else if (language === 'output') {
      filled += source.slice(copied, start) + asShown(printed.at(-1), text);
      copied = start + text.length;
    }
  }
  return { filled: filled + source.slice(copied), printed: printed.join('') };
}

/** A block that ends in `...` shows only the first lines. */
function asShown(printed, block) {
  const [lines, shown] = [printed, block].map((text) => text.trimEnd().split('\n'));
  const kept = shown.at(-1) === '...' ? [...lines.slice(0, shown.length - 1), '...'] : lines;
  return kept.map((line) => `${line.replace('\uFEFF', '').trimEnd()}\n`).join('');
}
