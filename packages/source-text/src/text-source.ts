import { join } from 'node:path';
import { countOf, Gate, InputError, listOf, once, sumOf } from '@medvec/sdk';
import type { ConceptSource, DataReport } from '@medvec/sdk';
import { byPatient, readDocuments } from './documents.js';
import type { TextOptions } from './options.js';
import { recodeCorpus } from './recode-corpus.js';
import type { TextServices } from './services.js';
import { chooseSplitting, reasonFor } from './splitting.js';
import { writeCorpus } from './written-corpus.js';

export function textSource(options: TextOptions, services: TextServices): ConceptSource {
  const hasPatients = options.patient !== undefined;
  // Where there are no patients, documents stand for them.
  const minPatients = options.minPatients ?? options.minDocuments;

  const read = once(async () => {
    const { scratch, progress, signal } = services;
    const splitting = await chooseSplitting(options, services);
    const documents = readDocuments(options, services);
    const batches = hasPatients ? byPatient(documents, services) : documents;
    const { written, patterns, unowned } = await writeCorpus(
      batches,
      splitting.split,
      join(scratch, 'terms'),
      progress,
    );
    const { keyOf, systems } = splitting.finish(written.vocabulary);
    const gate = new Gate(minPatients);
    const prefix = join(scratch, 'documents');
    const { corpus, patientsOf, rare, emptied } = await recodeCorpus(written, keyOf, {
      gate,
      plainSystem: `${splitting.noun}s`,
      prefix,
      signal,
    });
    if (corpus.bags === 0) {
      const [unit, option] = hasPatients ? ['patient', 'minPatients'] : ['document', 'minDocuments'];
      throw new InputError(
        `No ${splitting.noun} occurs in ${countOf(minPatients, unit)} or more. The text has ` +
          `${countOf(written.patients, unit)}${options.text ? '' : ', one a line'}. Lower ${option}, or add text.`,
        { option: [option] },
      );
    }

    const tables = listOf(options.path).map((path, index) => {
      const count = (all: number[]) => all.filter((pattern) => pattern === index).length;
      const leftOut = {
        ...reasonFor('no patient', count(unowned)),
        ...reasonFor('no term left', count(emptied.map((document) => patterns[document]))),
      };
      return { path, rows: count(patterns) + count(unowned), leftOut };
    });
    const report: DataReport = { tables, systems: gate.systems(systems, patientsOf), rare };
    const kept = new Set(corpus.vocabulary.keys);
    return {
      corpus,
      report,
      labels: new Map([...(splitting.labels ?? [])].filter(([key]) => kept.has(key))),
    };
  });

  return {
    minPatients,
    corpus: async () => (await read()).corpus,
    report: async () => (await read()).report,
    labels: async () => (await read()).labels,
    async summary() {
      const { patients, bags, vocabulary } = (await read()).corpus;
      const mentions = sumOf(vocabulary.counts);
      return { patients: hasPatients ? patients : null, bags, concepts: vocabulary.keys.length, mentions };
    },
  };
}
