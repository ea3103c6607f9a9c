import type { Gate, Results } from '@medvec/core';
import { markup, table, type Content } from '../html.js';

export function normalisersSection({ normalisers }: Results, gate: Gate): Content {
  const parts = Object.entries(normalisers).map(([name, { calibrated, holdsPhrases, confusions }]) => {
    const rows = confusions.map(({ expected, answered, count }) => [expected, answered, gate.format(count)]);
    return markup`<h3>${name}</h3>
      <p>Its probabilities are ${calibrated ? 'calibrated' : 'uncalibrated'}.
        The saved model ${holdsPhrases ? 'holds' : 'holds no'} training phrases.
        ${rows.length > 0 && 'These are its commonest confusions.'}</p>
      ${table(`${name}: confusions`, ['right answer', 'answer given', 'phrases'], rows)}`;
  });
  return parts.length > 0 && parts;
}
