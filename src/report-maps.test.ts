import { runExperiment } from 'medvec';
import { expect, test } from 'vitest';
import { plantedClaims, plantedExperiment, project } from './experiments.fixtures.js';

test('a map is worked out once, and again only when its vectors change', async () => {
  const { at, read, write } = project(plantedClaims());
  const runWith = async (changes) => {
    write({ 'experiment.yaml': { ...plantedExperiment, ...changes } });
    const steps = [];
    await runExperiment(at('experiment.yaml'), {
      out: at('run'),
      onProgress: (event) => steps.push(JSON.stringify(event)),
    });
    return {
      work: ['finding neighbours', 'drawing the map'].map((name) =>
        steps.some((step) => step.includes(name)),
      ),
      map: JSON.parse(/id="map:svd">(.*?)<\/script>/.exec(read('run/report.html'))[1]),
    };
  };
  const first = await runWith({});
  expect(first.work).toEqual([true, true]);
  expect(await runWith({})).toEqual({ work: [false, false], map: first.map });

  write({ 'labels.csv': 'concept,label\nTest:c01,first code\n' });
  const named = await runWith({ labels: [{ path: 'labels.csv' }] });
  expect([named.work, named.map.labels.filter(Boolean)]).toEqual([[false, false], ['first code']]);

  const { svd } = plantedExperiment.embeddings;
  const other = await runWith({
    embeddings: { svd: { ...svd, trainer: { ...svd.trainer, dimensions: 5 } } },
  });
  expect(other.work).toEqual([true, true]);
  expect(other.map.positions).not.toBe(first.map.positions);
});
