import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { once } from '@medvec/core';

export const workFolder = join(import.meta.dirname, '../.work');
const peersFolder = join(import.meta.dirname, '../peers');

/** The interpreter that has the peers: MEDVEC_PYTHON, or one that is set up on first use. */
export const python = once(() => {
  const interpreter = process.env.MEDVEC_PYTHON ?? installPeers();
  const versions = execFileSync(interpreter, [join(import.meta.dirname, 'versions.py')], {
    encoding: 'utf8',
  });
  console.log(`Peers: ${versions}`);
  return interpreter;
});

function installPeers(): string {
  const environment = join(workFolder, 'python');
  const interpreter = join(environment, 'bin/python');
  const wanted = join(peersFolder, 'requirements.txt');
  const installed = join(environment, 'requirements.txt');
  if (existsSync(installed) && readFileSync(installed).equals(readFileSync(wanted))) return interpreter;
  console.error(`Installing the peers in ${environment}`);
  const stdio = ['ignore', process.stderr, process.stderr] as const;
  execFileSync('python3', ['-m', 'venv', '--clear', environment], { stdio: [...stdio] });
  execFileSync(interpreter, ['-m', 'pip', 'install', '--quiet', '-r', wanted], { stdio: [...stdio] });
  copyFileSync(wanted, installed);
  return interpreter;
}
