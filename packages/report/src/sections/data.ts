import type { Gate, Results } from '@medvec/core';
import { describeBags, describeSummary, tabulateData } from '../data-tables.js';
import { markup, table, type Content } from '../html.js';

export function warningsSection({ warnings }: Results, gate: Gate): Content {
  const items = warnings.map(
    ({ stage, message }) => markup`<li><b>${stage}</b> ${withCode(gate.totalsIn(message))}</li>`,
  );
  return items.length > 0 && markup`<ul class="warnings">${items}</ul>`;
}

/** Messages put the names of options in backticks. */
function withCode(message: string): Content {
  return message
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 === 1 ? markup`<code>${part}</code>` : part));
}

export function dataSection({ sources, data }: Results, gate: Gate): Content {
  const parts = Object.entries(sources).map(([name, summary]) => {
    const report = Object.hasOwn(data, name) ? data[name] : undefined;
    const tables = report ? tabulateData(report, gate) : [];
    return markup`<h3>${name}</h3>
      <p>${describeSummary(summary, gate)}. ${report?.bagSizes && describeBags(report.bagSizes, gate)}</p>
      ${tables.map(({ header, rows }) => table(`${name}: ${header[0]}`, header, rows))}`;
  });
  return parts.length > 0 && parts;
}
