import { remember, type Gate, type Results } from '@medvec/core';
import { describeBags, describeSummary, tabulateData } from '../data-tables.js';
import { markup, table, withCode, type Content } from '../html.js';
import { listInWords } from '../wording.js';

export function warningsSection({ warnings }: Results, gate: Gate): Content {
  // Every member of a sweep may give the same one.
  const stagesOf = new Map<string, string[]>();
  for (const warning of warnings) remember(stagesOf, gate.warning(warning), () => []).push(warning.stage);
  const items = [...stagesOf].map(
    ([message, stages]) => markup`<li><b>${listInWords(stages, 'and', 3)}:</b> ${withCode(message)}</li>`,
  );
  return items.length > 0 && markup`<ul class="warnings">${items}</ul>`;
}

export function dataSection({ sources, data }: Results, gate: Gate): Content {
  const parts = Object.entries(sources).map(([name, summary]) => {
    const report = Object.hasOwn(data, name) ? data[name] : undefined;
    const tables = report ? tabulateData(report, gate) : [];
    return markup`<h3>${name}</h3>
      <p>${describeSummary(summary, gate)}. ${report?.bagSizes && describeBags(report.bagSizes, gate)}</p>
      ${tables.map(({ header, rows }) => table(`${name}: ${header[0]}`, header, rows))}`;
  });
  return (
    parts.length > 0 &&
    markup`<p class="quiet">Totals are rounded to tens, so they add up only roughly. Mentions can be fewer than codes,
      because a code that is repeated within a bag counts once, and only what training sees is counted.</p>${parts}`
  );
}
