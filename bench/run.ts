import { mkdir, mkdtemp, readdir, rm } from 'node:fs/promises';
import { cpus, totalmem, type } from 'node:os';
import { basename, join } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { Bench, type Settings } from './harness/bench.js';
import { workFolder } from './harness/python.js';

const files = await readdir(new URL('benchmarks', import.meta.url));
const known = files.filter((file) => file.endsWith('.ts')).map((file) => basename(file, '.ts'));

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1 up.');
  return Number(text);
}

const command = new Command('npm run bench --')
  .description('Runs medvec beside its peers, and prints Markdown tables.')
  .argument('[names...]', `any of ${known.join(', ')} (default: all)`)
  .option('--threads <n>', 'threads for every entrant', count, 2)
  .option('--rounds <n>', 'runs of each entrant, of which the median counts (default: 3 for most)', count)
  .option('--only <text>', 'run only the comparisons whose title holds this text')
  .parse();

const settings = command.opts<Settings>();
const names = command.args.length > 0 ? command.args : known;
for (const name of names.filter((name) => !known.includes(name))) {
  command.error(`There is no benchmark named "${name}". Available: ${known.join(', ')}.`, { exitCode: 2 });
}

console.log(
  `${cpus()[0].model}, ${cpus().length} cores, ${Math.round(totalmem() / 2 ** 30)} GB, ${type()} ${process.arch}, ` +
    `Node ${process.versions.node}. ${settings.threads} threads.\n`,
);
await mkdir(workFolder, { recursive: true });
for (const name of names) {
  console.log(`## ${name}\n`);
  const folder = await mkdtemp(join(workFolder, `${name}-`));
  try {
    const benchmark = (await import(`./benchmarks/${name}.ts`)) as { default(bench: Bench): Promise<void> };
    await benchmark.default(new Bench(folder, settings));
  } catch (error) {
    console.error(`${name} failed:`, error);
    process.exitCode = 1;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
