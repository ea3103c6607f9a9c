import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Random } from '@medvec/core';
import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';

/** A folder that lasts for one test. Objects are written as YAML. */
export function project(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'medvec-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const at = (...parts) => join(folder, ...parts);
  const write = (more) => {
    for (const [name, content] of Object.entries(more)) {
      mkdirSync(dirname(at(name)), { recursive: true });
      writeFileSync(
        at(name),
        typeof content === 'string' || Buffer.isBuffer(content) ? content : stringify(content),
      );
    }
  };
  write(files);
  return { folder, at, write, read: (...parts) => readFileSync(at(...parts), 'utf8') };
}

/** The text of every file below a folder, by its path from there. */
export function contentsOf(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) =>
    statSync(join(folder, name)).isFile(),
  );
  return Object.fromEntries(names.sort().map((name) => [name, readFileSync(join(folder, name), 'latin1')]));
}

const codes = Array.from({ length: 100 }, (_, code) => `c${String(code).padStart(2, '0')}`);
const groupOf = (code) => code % 10;

/** 600 patients, each with one month of four codes from one of ten groups, and the file of those groups. */
export function plantedClaims() {
  const random = new Random('planted claims');
  const rows = Array.from({ length: 600 }, (_, patient) =>
    random
      .shuffle(codes.filter((_, code) => groupOf(code) === patient % 10))
      .slice(0, 4)
      .map((code) => `person-${patient},2011-03-17,${code}\n`),
  );
  return {
    'claims.csv': `patient,date,code\n${rows.flat().join('')}`,
    'groups.csv': `concept,group\n${codes.map((name, code) => `Test:${name},g${groupOf(code)}\n`).join('')}`,
  };
}

export const claimsSource = {
  use: 'claims',
  tables: [
    { path: 'claims.csv', patient: 'patient', date: 'date', codes: [{ system: 'Test', columns: 'code' }] },
  ],
};

export const plantedExperiment = {
  sources: { visits: claimsSource },
  embeddings: { svd: { source: 'visits', trainer: { use: 'svd', dimensions: 10, shift: 1 } } },
  evaluators: { groups: { use: 'group-relatedness', groups: 'groups.csv', k: 9 } },
};

/** Starts the command. `ended` gives its status and output, and `said` waits for a text on standard error. */
export function startMedvec(words, options = {}) {
  const command = fileURLToPath(new URL('../bin/medvec.js', import.meta.url));
  const child = spawn(process.execPath, [command, ...words], {
    ...options,
    env: { ...process.env, ...options.env },
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) child[stream].on('data', (text) => (output[stream] += text));
  const ended = new Promise((resolve) => child.on('close', (status) => resolve({ status, ...output })));
  const said = (text) =>
    new Promise((resolve, reject) => {
      child.stderr.on('data', () => output.stderr.includes(text) && resolve(undefined));
      void ended.then(() => reject(new Error(`It ended without saying "${text}":\n${output.stderr}`)));
    });
  return { child, ended, said };
}

export function medvec(words, options = {}) {
  return startMedvec(words, options).ended;
}
