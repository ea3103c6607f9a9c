import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { loincCheckDigit } from './concepts.js';
import { simulateClaims } from './simulate-claims.js';

describe('simulateClaims', () => {
  let root, simulation, claims;
  const text = (folder, name) => readFile(join(root, folder, name), 'utf8');
  async function rowsOf(name) {
    const lines = (await text('main', name)).trimEnd().split('\n');
    return lines.slice(1).map((line) => line.split(','));
  }

  beforeAll(async () => {
    root = await mkdtemp(join(tmpdir(), 'medvec-simulator-'));
    simulation = await simulateClaims(join(root, 'main'), { patients: 600, diseases: 200 });
    claims = await rowsOf('claims.csv');
  });
  afterAll(() => rm(root, { recursive: true }));

  it('writes the patients and rows that it reports', () => {
    expect(claims).toHaveLength(simulation.rows);
    expect(new Set(claims.map(([patient]) => patient)).size).toBe(600);
    expect(claims.every(([, date]) => /^201[234]-\d\d-\d\d$/.test(date))).toBe(true);
  });

  it('gives every concept one well-formed code and one label', async () => {
    const labels = await rowsOf('labels.csv');
    const keys = new Set(labels.map(([key]) => key));
    const wellFormed = /^(ICD9CM:\d{3}(\.\d\d?)?|ICD9Proc:\d\d\.\d\d|NDC:\d{11}|LOINC:\d{5}-\d)$/;
    expect(keys.size).toBe(simulation.concepts);
    expect(labels.filter((row) => row.length !== 2 || !wellFormed.test(row[0]))).toEqual([]);
    expect(claims.filter(([, , system, code]) => !keys.has(`${system}:${code}`))).toEqual([]);
    expect(await rowsOf('groups.csv')).toHaveLength(200);
  });

  it.each(['4548-4', '2345-7', '2160-0', '13457-7'])('gets the check digit of the real LOINC %s', (code) => {
    const [number, check] = code.split('-');
    expect(loincCheckDigit(number)).toBe(Number(check));
  });

  it('gives metformin to patients with type 2 diabetes far more than to others', async () => {
    const [metformin] = (await rowsOf('labels.csv')).find(([, label]) => label === 'metformin');
    const patientsWith = (key) =>
      new Set(claims.filter(([, , system, code]) => `${system}:${code}` === key).map(([patient]) => patient));
    const diabetic = patientsWith('ICD9CM:250.00');
    const treated = [...patientsWith(metformin)];
    const both = treated.filter((patient) => diabetic.has(patient)).length;
    expect(both / diabetic.size).toBeGreaterThan((5 * (treated.length - both)) / (600 - diabetic.size));
    expect(await rowsOf('may-treat.csv')).toContainEqual([metformin, 'ICD9CM:250.00']);
  });

  it('writes the same bytes for a seed, and others for another', async () => {
    const [first, again, other] = await Promise.all(
      [1, 1, 2].map(async (seed, run) => {
        await simulateClaims(join(root, `run-${run}`), { patients: 20, diseases: 5, seed });
        return text(`run-${run}`, 'claims.csv');
      }),
    );
    expect(again).toBe(first);
    expect(other).not.toBe(first);
  });

  it('leaves no file when cancelled', async () => {
    const controller = new AbortController();
    const options = { signal: controller.signal, progress: () => controller.abort() };
    await expect(simulateClaims(join(root, 'cancelled'), options)).rejects.toThrow(/abort/i);
    expect(await readdir(join(root, 'cancelled'))).toEqual([]);
  });

  it.each([{ patients: 0 }, { patients: 1.5 }, { diseases: 1e6 }])('refuses %j', async (options) => {
    await expect(simulateClaims(root, options)).rejects.toThrow(/must be a whole number from 1 to/);
  });
});
