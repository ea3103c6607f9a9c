import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { remember, type TextReader } from '@medvec/core';
import { readTerminology } from '@medvec/ontologies';
import { createTables, formatRow } from '@medvec/tables';
import { runExperiment } from 'medvec';

interface Line {
  text: string;
  isHeldOut: boolean;
  /** The findings that are present, each with the words that were marked for it. */
  findings: { concept: string; phrase: string }[];
}

const seed = 1;
const isHeldOut = (id: string) =>
  createHash('md5').update(`${seed}:${id}`).digest().readUInt32BE() < 2 ** 32 / 5;

/** A label that HPO has since replaced counts as its replacement. One that it has dropped can only be missed. */
export async function readLines(path: string, hpo: { path: string }, scratch: string): Promise<Line[]> {
  const tables = createTables({ scratch, threads: 1 });
  const log = { info() {}, detail() {}, warn() {} };
  const { otherIds } = (await readTerminology(hpo, { tables, log, signal: new AbortController().signal }))!;
  const lines = new Map<string, Line>();
  for await (const { cells } of (await tables.open(path)).rows()) {
    const [id, , text, term, negated, spans] = cells;
    const { findings } = remember(lines, id, (): Line => ({ text, isHeldOut: isHeldOut(id), findings: [] }));
    if (negated === 'X' || !term.startsWith('HP:')) continue;
    const parts = Array.from(spans.matchAll(/(\d+)-(\d+)/g), ([, start, end]) => text.slice(+start, +end));
    findings.push({ concept: otherIds?.get(term) ?? term, phrase: parts.join(' ').trim() });
  }
  await tables.close();
  return [...lines.values()];
}

/** Micro-averaged over pairs of a line and a finding that is present. */
export async function scoreLines(model: Pick<TextReader, 'annotate'>, lines: Line[]) {
  const found = await model.annotate(lines.map(({ text }) => text));
  let [right, given, wanted] = [0, 0, 0];
  lines.forEach(({ findings }, index) => {
    const labelled = new Set(findings.map(({ concept }) => concept));
    const present = new Set(found[index].flatMap(({ concept, negated }) => (negated ? [] : concept)));
    right += [...present].filter((concept) => labelled.has(concept)).length;
    given += present.size;
    wanted += labelled.size;
  });
  return {
    Lines: lines.length,
    F1: (2 * right) / (given + wanted),
    Precision: right / given,
    Recall: right / wanted,
  };
}

/** From HPO alone, and with the marked words of the other lines as a table of examples. */
export async function scoreExaminations(path: string, terminology: { path: string }, folder: string) {
  const lines = await readLines(path, terminology, folder);
  const examples = lines.flatMap(({ isHeldOut, findings }) => (isHeldOut ? [] : findings));
  const rows = examples.flatMap(({ phrase, concept }) => (phrase ? formatRow([phrase, concept]) : []));
  const train = { path: join(folder, 'examples.csv') };
  writeFileSync(train.path, formatRow(['phrase', 'concept']) + rows.join(''));
  const { normalisers } = await runExperiment({
    normalisers: { alone: { terminology }, examples: { terminology, train } },
  });
  const heldOut = lines.filter(({ isHeldOut }) => isHeldOut);
  return [
    { Model: 'HPO alone', ...(await scoreLines(normalisers.alone, heldOut)) },
    { Model: 'With the examples', ...(await scoreLines(normalisers.examples, heldOut)) },
  ];
}
