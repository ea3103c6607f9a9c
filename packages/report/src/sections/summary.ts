import { type Gate, type Results } from '@medvec/core';
import { describeSummary } from '../data-tables.js';
import { markup, type Content } from '../html.js';
import { adviceOf, doubtsOf } from '../scores/advice.js';
import { codeBookNotes } from '../scores/code-book.js';
import { inWords, listInWords } from '../wording.js';
import { automaticOf, describeAutomatic } from './normalisers.js';

/** The share of a system's mentions whose loss is worth a reader's attention. */
const largeShare = 0.2;

/** What was read, what to use for what, and what needs attention. */
export function summarySection(results: Results, gate: Gate): Content {
  const coding = Object.keys(results.normalisers).flatMap((name) => {
    const automatic = automaticOf(name, results.scores);
    return automatic
      ? { topic: `For coding without review (${name})`, text: describeAutomatic(automatic) }
      : [];
  });
  const advice = [...adviceOf(results), ...coding].map(
    ({ topic, text }) => markup`<li><b>${topic}:</b> ${text}</li>`,
  );
  const concerns = concernsOf(results, gate).map((concern) => markup`<li>${concern}</li>`);
  return markup`<p>${whatWasDone(results, gate)}</p>
    ${advice.length > 0 && markup`<h3>What to use</h3><ul>${advice}</ul>`}
    <h3>What needs attention</h3>
    ${concerns.length > 0 ? markup`<ul>${concerns}</ul>` : markup`<p>Nothing: no stage gave a warning.</p>`}`;
}

function whatWasDone({ sources, embeddings, normalisers }: Results, gate: Gate): string {
  const read = Object.entries(sources).map(
    ([name, summary]) => `${name} (${describeSummary(summary, gate)})`,
  );
  const made = Object.entries({ embedding: embeddings, normaliser: normalisers }).flatMap(
    ([noun, records]) => {
      const names = Object.keys(records);
      if (names.length === 0) return [];
      return inWords(names.length, noun) + (names.length > 4 ? '' : ` (${names.join(', ')})`);
    },
  );
  return [
    read.length > 0 && `medvec read ${listInWords(read)}.`,
    made.length > 0 && `The run has ${listInWords(made)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function concernsOf(results: Results, gate: Gate): Content[] {
  const { warnings, data, normalisers } = results;
  const losses = Object.entries(data).map(([source, { rare = [] }]) => {
    const large = rare
      .filter(({ mentions, shareOfMentions }) => shareOfMentions >= largeShare && gate.passes(mentions))
      .map(
        ({ system, shareOfMentions }) =>
          `about ${10 * Math.round(10 * shareOfMentions)}% of the mentions of ${system}`,
      );
    return large.length > 0 && `In ${source}, ${listInWords(large)} were left out as too rare.`;
  });
  const models = Object.entries(normalisers).flatMap(([name, { calibrated, holdsPhrases }]) => [
    !calibrated && `The probabilities of ${name} are uncalibrated.`,
    holdsPhrases && `The saved model of ${name} holds training phrases, so guard it as you do them.`,
  ]);
  return [
    warnings.length > 0 &&
      markup`The run gave <a href="#warnings">warnings</a>, which may bear on every result.`,
    ...losses,
    ...doubtsOf(results),
    ...codeBookNotes(results),
    ...models,
  ].filter(Boolean);
}
