import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createEmbedding, Random, sumOf } from '@medvec/core';
import { exportEmbedding, runExperiment } from 'medvec';
import { launchChromium } from '../harness/chromium.js';
import { median, type Bench } from '../harness/index.js';

const concepts = 20_000;
const dimensions = 300;
const systems = ['Diagnosis', 'Procedure', 'Drug', 'Lab'];

export default async function (bench: Bench) {
  const random = new Random('report');
  const keys = Array.from({ length: concepts }, (_, row) => `${systems[row % systems.length]}:${row}`);
  const values = new Float32Array(concepts * dimensions).map(() => random.float() - 0.5);
  const labels = new Map(keys.map((key) => [key, `a simulated concept with a name of usual length, ${key}`]));
  const file = join(bench.folder, 'vectors.bin');
  await exportEmbedding({ ...createEmbedding(keys, values, dimensions), labels }, file);

  const out = join(bench.folder, 'run');
  let stored = 0;
  await runExperiment(
    { embeddings: { simulated: { file }, again: { file } } },
    {
      out,
      threads: bench.threads,
      onProgress: ({ type }) => type === 'stage' && (stored = performance.now()),
    },
  );
  const drawing = (performance.now() - stored) / 1000;

  const path = join(out, 'report.html');
  const browser = await launchChromium();
  const openings = [];
  const efforts = [];
  try {
    const session = await browser.newBrowserCDPSession();
    const cpuSeconds = async () =>
      sumOf((await session.send('SystemInfo.getProcessInfo')).processInfo.map(({ cpuTime }) => cpuTime));
    while (openings.length < 5) {
      const page = await browser.newPage();
      const before = await cpuSeconds();
      await page.goto(pathToFileURL(path).href);
      // The map is painted in the first frame, so it is on the screen by the second.
      const twoFrames =
        'new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(performance.now()))))';
      openings.push((await page.evaluate<number>(twoFrames)) / 1000);
      efforts.push((await cpuSeconds()) - before);
      await page.close();
    }
  } finally {
    await browser.close();
  }
  bench.table('A report with two maps of 20,000 concepts at d300', [
    {
      'Seconds to draw': drawing,
      'Seconds to open in Chromium': median(openings),
      'CPU seconds to open, in all its processes': median(efforts),
      MB: (await stat(path)).size / 2 ** 20,
    },
  ]);
}
