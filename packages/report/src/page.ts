import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename, isAbsolute } from 'node:path';
import { Gate, type Results } from '@medvec/core';
import { Markup, markup, table, type Content } from './html.js';
import type { ConceptMap } from './map/map-data.js';
import { dataSection, warningsSection } from './sections/data.js';
import { embeddingsSection } from './sections/embeddings.js';
import { mapSection } from './sections/map.js';
import { normalisersSection } from './sections/normalisers.js';
import { scoresSection } from './sections/scores.js';
import { summarySection } from './sections/summary.js';

export function renderPage(stored: Results, maps: ConceptMap[]): string {
  const results = withoutFolders(stored);
  const gate = new Gate();
  const script = readFileSync(new URL('../dist/inline/browser.js', import.meta.url), 'utf8');
  const styles = readFileSync(new URL('../dist/inline/report.css', import.meta.url), 'utf8');
  // The browser itself then refuses any request, and any script but ours.
  const policy = `default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-${createHash('sha256').update(script).digest('base64')}'`;

  const sections = Object.entries<Content>({
    Summary: summarySection(results, gate),
    Warnings: warningsSection(results, gate),
    Scores: scoresSection(results, gate),
    Map: mapSection(maps, Object.keys(results.embeddings)),
    Embeddings: embeddingsSection(results, gate),
    Normalisers: normalisersSection(results, gate),
    Data: dataSection(results, gate),
    Inputs: table(
      'Inputs',
      ['file', 'SHA-256'],
      results.inputs.map(({ path, sha256 }) => [path, sha256]),
    ),
  }).filter(([, content]) => content);
  const { versions, seed, started } = results;

  return markup`<!doctype html>
<html lang="en-GB">
<head>
<meta charset="utf-8">
<meta name="generator" content="medvec">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<link rel="icon" href="data:,">
<title>medvec report</title>
<style>${new Markup(styles)}</style>
</head>
<body>
<header>
  <h1>medvec report</h1>
  <p class="quiet">Run on ${started.slice(0, 10)} with medvec ${versions.medvec} and seed ${seed}.</p>
  <nav aria-label="Sections">${sections.map(([title]) => markup`<a href="#${title.toLowerCase()}">${title}</a>`)}</nav>
</header>
<main>
${sections.map(([title, content]) => markup`<section id="${title.toLowerCase()}"><h2>${title}</h2>${content}</section>\n`)}
</main>
${maps.length > 0 && markup`<script type="module">${new Markup(script)}</script>`}
</body>
</html>
`.text;
}

/** Readers need not learn the names of the user's folders, even where the config spells them out. */
function withoutFolders(results: Results): Results {
  const absolute = results.inputs.map(({ path }) => path).filter((path) => isAbsolute(path));
  const aliases = new Map(absolute.map((path) => [path, `…/${basename(path)}`]));
  return JSON.parse(JSON.stringify(results), (_, value: unknown) =>
    typeof value === 'string' ? Gate.conceal(value, aliases) : value,
  ) as Results;
}
