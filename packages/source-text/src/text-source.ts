import { join } from 'node:path';
import { Gate, InputError } from '@medvec/sdk';
import type { ConceptSource, DataReport, EventQuery } from '@medvec/sdk';
import { fromIsoDay } from '@medvec/sdk/patients';
import { countOf, listOf, once, sumOf } from '@medvec/sdk/unstable';
import { openDocuments } from './documents.js';
import { noteEvents } from './note-events.js';
import type { TextOptions } from './options.js';
import { recodeCorpus } from './recode-corpus.js';
import type { TextServices } from './services.js';
import { chooseSplitting, reasonFor } from './splitting.js';
import { writeCorpus, type Ledger } from './written-corpus.js';

export function textSource(options: TextOptions, services: TextServices): ConceptSource {
  const { scratch, progress, signal } = services;
  const hasPatients = options.patient !== undefined;
  const holdsOut = Boolean(options.holdOut);
  // Where there are no patients, documents stand for them.
  const minPatients = options.minPatients ?? options.minDocuments;

  const read = once(async () => {
    const { batches, report } = await openDocuments(options, services);
    const splitting = await chooseSplitting(options, services);
    const { written, ledger } = await writeCorpus(batches, splitting.split, join(scratch, 'terms'), progress);
    return { splitting, written, ledger, opened: report, ...splitting.finish(written.vocabulary) };
  });

  const training = once(async () => {
    const { splitting, written, ledger, opened, keyOf, systems } = await read();
    if (written.bags > 0 && !ledger.learnt.includes(true)) throw nothingToLearn(ledger, opened?.dates);
    const gate = new Gate(minPatients);
    const { corpus, patientsOf, rare, emptied } = await recodeCorpus(written, keyOf, {
      learnt: ledger.learnt,
      gate,
      plainSystem: `${splitting.noun}s`,
      prefix: join(scratch, 'documents'),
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

    const count = (all: number[], table: number) => all.filter((own) => own === table).length;
    const emptiedIn = emptied.map((document) => ledger.tables[document]);
    const tables = (
      opened?.tables ??
      listOf(options.path).map((path, table) => ({ path, rows: count(ledger.tables, table), leftOut: {} }))
    ).map(({ leftOut, ...totals }, table) => ({
      ...totals,
      leftOut: { ...leftOut, ...reasonFor('no term left', count(emptiedIn, table)) },
    }));
    const report: DataReport = { ...opened, tables, systems: gate.systems(systems, patientsOf), rare };
    const kept = new Set(corpus.vocabulary.keys);
    return {
      corpus,
      report,
      labels: new Map([...(splitting.labels ?? [])].filter(([key]) => kept.has(key))),
    };
  });

  async function* events(query: EventQuery = {}) {
    const { written, keyOf, ledger } = await read();
    yield* noteEvents(written, keyOf, ledger, query, services);
  }

  return {
    minPatients,
    ...(hasPatients && { events, holdsOut, until: options.until ? fromIsoDay(options.until) : undefined }),
    corpus: async () => (await training()).corpus,
    report: async () => (await training()).report,
    labels: async () => (await training()).labels,
    async summary() {
      const { patients, bags, vocabulary } = (await training()).corpus;
      return {
        patients: hasPatients ? patients : null,
        bags,
        concepts: vocabulary.keys.length,
        mentions: sumOf(vocabulary.counts),
        ...(holdsOut && { heldOut: (await read()).ledger.patients.filter(({ heldOut }) => heldOut).length }),
      };
    },
  };
}

function nothingToLearn({ patients }: Ledger, dates: DataReport['dates']): InputError {
  return patients.every(({ heldOut }) => heldOut)
    ? new InputError('Every patient with a note is held out, so there is nothing to learn from.', {
        option: ['holdOut'],
      })
    : new InputError(
        `No training patient has a note from before \`until\`. The notes run from ${dates?.first} to ${dates?.last}.`,
        { option: ['until'] },
      );
}
