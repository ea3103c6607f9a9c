import { formatShare, type Gate, type NormaliserRecord, type Results } from '@medvec/core';
import { markup, table, type Content } from '../html.js';
import { plotLines } from '../plots.js';

const tabulatedThresholds = [0.3, 0.5, 0.7, 0.9];

export function normalisersSection({ normalisers }: Results, gate: Gate): Content {
  const parts = Object.entries(normalisers).map(
    ([name, { calibrated, holdsPhrases, confusions, thresholds }]) => {
      const rows = confusions.map(({ expected, answered, count }) => [
        expected,
        answered,
        gate.format(count),
      ]);
      return markup`<h3>${name}</h3>
      <p>Its probabilities are ${calibrated ? 'calibrated' : 'uncalibrated'}.
        The saved model ${holdsPhrases ? 'holds' : 'holds no'} training phrases.</p>
      ${accuracyByCoverage(name, thresholds)}
      ${rows.length > 0 && markup`<p>These are its commonest confusions.</p>`}
      ${table(`${name}: confusions`, ['right answer', 'answer given', 'phrases'], rows)}`;
    },
  );
  return parts.length > 0 && parts;
}

function accuracyByCoverage(name: string, thresholds: NormaliserRecord['thresholds'] = []): Content {
  if (thresholds.length === 0) return undefined;
  const points = thresholds.map(({ coverage, accuracy }) => ({ x: coverage, y: accuracy }));
  const rows = thresholds
    .filter(({ threshold }, at) => at === 0 || tabulatedThresholds.includes(threshold))
    .map(({ threshold, coverage, accuracy }) => [
      String(threshold),
      formatShare(coverage),
      formatShare(accuracy),
    ]);
  return markup`<p>A higher <code>threshold</code> answers fewer of the test phrases, and leaves the doubtful ones to a person.</p>
    <div class="gallery">
      ${plotLines('Accuracy against coverage', [{ name: '', points }], {
        x: { label: 'phrases answered', domain: [0, 1], tickFormat: '.0%' },
        y: { label: 'answers that are right', tickFormat: '~%' },
      })}
      ${table(`${name}: thresholds`, ['threshold', 'answered', 'right'], rows)}
    </div>`;
}
