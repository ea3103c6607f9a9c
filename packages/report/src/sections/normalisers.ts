import { formatShare, type Gate, type NormaliserRecord, type Results, type Score } from '@medvec/core';
import { markup, table, type Content } from '../html.js';
import { plotLines, type Line } from '../plots.js';

const tabulatedThresholds = [0.3, 0.5, 0.7, 0.9];

/** The share of the test phrases that are coded with no review, and the share of those that are right. */
interface Automatic {
  share: Score;
  precision: Score | undefined;
}

export function normalisersSection({ normalisers, scores }: Results, gate: Gate): Content {
  const parts = Object.entries(normalisers).map(([name, record]) => {
    const { calibrated, holdsPhrases, confusions, thresholds } = record;
    const automatic = automaticOf(name, scores);
    const rows = confusions.map(({ expected, answered, count }) => [expected, answered, gate.format(count)]);
    return markup`<h3>${name}</h3>
      ${automatic && markup`<p class="verdict">${describeAutomatic(automatic)}</p>`}
      ${precisionByCoverage(name, thresholds, automatic)}
      <p class="quiet">Its probabilities are ${calibrated ? 'calibrated' : 'uncalibrated'}.
        The saved model ${holdsPhrases ? 'holds' : 'holds no'} training phrases.</p>
      ${
        rows.length > 0 &&
        markup`<details><summary>Show its commonest confusions</summary>
          ${table(`${name}: confusions`, ['right answer', 'answer given', 'phrases'], rows)}</details>`
      }`;
  });
  return parts.length > 0 && parts;
}

export function automaticOf(name: string, scores: Score[]): Automatic | undefined {
  const own = scores.filter(({ subject }) => subject === name);
  const share = own.find(({ metric }) => metric === 'auto');
  const precision = own.find(
    ({ evaluator, metric }) => evaluator === share?.evaluator && metric === 'auto-precision',
  );
  return share && { share, precision: share.value > 0 ? precision : undefined };
}

export function describeAutomatic(automatic: Automatic): Content {
  return markup`${describeModel(automatic)} ${describeLookup(automatic)}`;
}

function describeModel({ share, precision }: Automatic): string {
  if (share.value === 0) return 'It codes none of the test phrases automatically, so all go to a person.';
  const ends = precision?.interval?.map((end) => formatShare(end)).join(' to ');
  const right =
    precision &&
    `, and ${formatShare(precision.value)} of those are right${ends ? ` (interval ${ends})` : ''}`;
  return [
    `It codes ${formatShare(share.value)} of the test phrases automatically${right ?? ''}.`,
    precision?.tooSmall && 'They are too few to judge by.',
    share.value < 1 && 'The rest go to a person.',
  ]
    .filter(Boolean)
    .join(' ');
}

function describeLookup({ share, precision }: Automatic): Content {
  const [coverage, right] = [share.baselines.lookup, precision?.baselines.lookup];
  if (coverage === undefined) return undefined;
  return markup`The baseline, <i>lookup</i>, answers only the phrases that it has seen. It codes ${formatShare(coverage)}${
    coverage > 0 && right !== undefined && `, and ${formatShare(right)} of those are right`
  }.`;
}

function precisionByCoverage(
  name: string,
  thresholds: NormaliserRecord['thresholds'] = [],
  automatic: Automatic | undefined,
): Content {
  if (thresholds.length === 0) return undefined;
  const point = (name: string, x?: number, y?: number): Line[] =>
    x && y !== undefined ? [{ name, isBaseline: name === 'lookup', points: [{ x, y }] }] : [];
  const { share, precision } = automatic ?? {};
  const lines = [
    {
      name: 'at each threshold',
      points: thresholds.map(({ coverage, accuracy }) => ({ x: coverage, y: accuracy })),
    },
    ...point('automatic', share?.value, precision?.value),
    ...point('lookup', share?.baselines.lookup, precision?.baselines.lookup),
  ];
  const rows = thresholds
    .filter(({ threshold }, at) => at === 0 || tabulatedThresholds.includes(threshold))
    .map(({ threshold, coverage, accuracy }) => [
      String(threshold),
      formatShare(coverage),
      formatShare(accuracy),
    ]);
  return markup`<p>The curve shows what it costs to code more. If every answer whose probability reaches a threshold were
      accepted, a lower threshold would cover more of the test phrases, and fewer of the answers would be right.</p>
    <div class="gallery">
      ${plotLines('Precision against coverage', lines, {
        x: { label: 'coverage: phrases answered', domain: [0, 1], tickFormat: '.0%' },
        y: { label: 'precision: answers that are right', tickFormat: '~%' },
      })}
      ${table(`${name}: thresholds`, ['threshold', 'coverage', 'precision'], rows)}
    </div>`;
}
