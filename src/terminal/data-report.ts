import { sep } from 'node:path';
import { bareCode } from '@medvec/codes';
import { formatCount, formatShare, Gate, type DataReport } from '@medvec/core';
import { describeBags, describeSummary, tabulateData } from '@medvec/report';
import type { Checked } from '@medvec/runner';
import { formatGemChoices } from './gem-choices.js';
import { formatBytes, formatTable } from './text.js';

/** What `medvec check` prints. */
export function formatChecked({
  sources,
  data,
  names,
  gemChoices,
  embeddings,
  evaluators,
  normalisers,
}: Checked): string {
  const sourceSections = Object.entries(sources).map(([name, summary]) =>
    [
      `Source ${name}: ${describeSummary(summary, Gate.open)}`,
      ...[...formatData(data[name]), ...formatGemChoices(gemChoices[name]), ...formatNames(names[name])].map(
        indent,
      ),
    ].join('\n\n'),
  );
  const embeddingTable = table(
    ['embedding', 'concepts', 'memory to train'],
    Object.entries(embeddings).map(([name, { concepts, memory }]) => [
      name,
      formatCount(concepts),
      memory === undefined ? '' : `about ${formatBytes(memory)}`,
    ]),
  );
  const evaluatorTable = table(
    ['evaluator', 'shared concepts', 'in its ontology', 'compares', 'skips'],
    Object.entries(evaluators).map(([name, { subjects, skipped, coverage }]) => [
      name,
      ...(coverage ? [coverage.shared, coverage.known].map(formatCount) : ['', '']),
      subjects.join(', '),
      skipped.join(', '),
    ]),
  );
  const normaliserTable = table(
    ['normaliser', 'folds', 'examples', 'names', 'test phrases'],
    Object.entries(normalisers).map(([name, { folds, examples, terms, test }]) => [
      name,
      ...[folds, examples, terms, test].map(formatCount),
    ]),
  );
  return [
    ...sourceSections,
    ...embeddingTable,
    ...evaluatorTable,
    ...normaliserTable,
    'The experiment is ready to run.',
  ].join('\n\n');
}

function formatData(report: DataReport | undefined): string[] {
  if (!report) return [];
  const { dates, bagSizes } = report;
  const facts = [
    dates && `Dates run from ${dates.first} to ${dates.last}.`,
    bagSizes && describeBags(bagSizes, Gate.open),
  ];
  const shown = { ...report, tables: report.tables.map((read) => ({ ...read, path: fromHere(read.path) })) };
  const tables = tabulateData(shown, Gate.open).map(({ header, rows }) => formatTable(header, rows));
  return [...tables, facts.filter(Boolean).join('\n')].filter(Boolean);
}

function fromHere(path: string): string {
  const here = process.cwd() + sep;
  return path.startsWith(here) ? path.slice(here.length) : path;
}

function formatNames(systems: Checked['names'][string]): string[] {
  const rows = systems
    .filter(({ publishedIn }) => !publishedIn)
    .map(({ system, concepts, lacking, examples }) => [
      system,
      ...[concepts, lacking].map(formatCount),
      formatShare(lacking / concepts),
      examples.map(bareCode).join(', '),
    ]);
  const advice = systems.flatMap(({ system, publishedIn }) =>
    publishedIn ? `${system} has no names. For \`labels\`, they are in ${publishedIn}.` : [],
  );
  return [
    ...table(['system', 'concepts', 'not in the labels', 'share', 'such as'], rows),
    advice.join('\n'),
  ].filter(Boolean);
}

function table(header: string[], rows: string[][]): string[] {
  return rows.length > 0 ? [formatTable(header, rows)] : [];
}

function indent(text: string): string {
  return text.replace(/^/gm, '  ');
}
