import { canonicalKey, InputError, systemOf } from '@medvec/sdk';
import type { DataReport, Mention, Vocabulary } from '@medvec/sdk';
import { describeLeftOut, readCodeColumn } from '@medvec/sdk/codes';
import { listOf, remember, sumOf } from '@medvec/sdk/unstable';
import { readDocuments } from './documents.js';
import { plainWords } from './identifiers.js';
import { contexts, type TextOptions } from './options.js';
import type { TextServices } from './services.js';
import { mostly, splitCodes } from './terms.js';
import type { Split } from './written-corpus.js';

/** One way to make concepts of a document: from its words, its codes, or what a normaliser finds in it. */
export interface Splitting {
  noun: 'word' | 'concept';
  split: Split;
  /** Once every document is split: the key of each term, and the totals of each code system. */
  finish(terms: Vocabulary): { keyOf: (term: string) => string | undefined; systems: DataReport['systems'] };
  /** Names, by key. */
  labels?: Map<string, string>;
}

export async function chooseSplitting(options: TextOptions, services: TextServices): Promise<Splitting> {
  if (options.annotate !== undefined) return byMentions(options, services);
  return options.system !== undefined || (await holdsKeys(options, services))
    ? byCodes(options, services)
    : byWords();
}

export function reasonFor(reason: string, count: number): Record<string, number> {
  return count > 0 ? { [reason]: count } : {};
}

function byWords(): Splitting {
  let identifiers = 0;
  return {
    noun: 'word',
    split: (texts) =>
      texts.map(plainWords).map((found) => {
        identifiers += found.identifiers;
        return found.words.length + found.identifiers > 0 ? found.words : undefined;
      }),
    finish({ counts }) {
      const leftOut = reasonFor('id, date, phone number or address', identifiers);
      return {
        keyOf: (term) => term,
        systems: [{ system: 'words', codes: sumOf(counts) + identifiers, leftOut }],
      };
    },
  };
}

function byCodes({ system, path }: TextOptions, { log }: TextServices): Splitting {
  return {
    noun: 'concept',
    split: (texts) => texts.map(splitCodes),
    finish({ keys, counts }) {
      const where = listOf(path).join(', ');
      const cells = keys.map((term, id) => [term, counts[id]] as const);
      const column = readCodeColumn(system, cells, { where, option: ['system'] });
      describeLeftOut(column, where, log);
      return { keyOf: (term) => column.keys.get(term), systems: column.systems };
    },
  };
}

const reasons = {
  negated: 'negated',
  someoneElse: "someone else's",
  hypothetical: 'hypothetical',
  uncertain: 'uncertain',
  past: 'past',
};

/** A mention counts only if it is at least as likely to be right as wrong. */
const leastProbability = 0.5;

async function byMentions(
  { annotate, system, keep = ['past'] }: TextOptions,
  { normalisers, signal }: TextServices,
): Promise<Splitting> {
  const model = await normalisers(annotate!);
  const keys = new Map<string, string>();
  const labels = new Map<string, string>();
  const totals = new Map<string, DataReport['systems'][number]>();
  const unwanted = contexts.filter((context) => !keep.includes(context));
  const reasonToLeaveOut = (mention: Mention) => {
    const context = unwanted.find((context) => mention[context]);
    if (context) return reasons[context];
    return mention.probability < leastProbability ? 'unlikely concept' : undefined;
  };
  return {
    noun: 'concept',
    labels,
    async split(texts) {
      signal.throwIfAborted();
      return (await model.annotate(texts)).map((mentions, index) => {
        if (!texts[index].trim()) return undefined;
        return mentions.flatMap((mention) => {
          const { concept, name } = mention;
          const key = remember(
            keys,
            concept,
            () => canonicalKey(concept, system as string | undefined) ?? concept,
          );
          const of = systemOf(key) || 'concepts';
          const total = remember(totals, of, (): DataReport['systems'][number] => ({
            system: of,
            codes: 0,
            leftOut: {},
          }));
          const reason = reasonToLeaveOut(mention);
          total.codes++;
          if (reason) total.leftOut[reason] = (total.leftOut[reason] ?? 0) + 1;
          labels.set(key, name);
          return reason ? [] : key;
        });
      });
    },
    finish: () => ({ keyOf: (term) => term, systems: [...totals.values()] }),
  };
}

async function holdsKeys(options: TextOptions, services: TextServices): Promise<boolean> {
  for await (const batch of readDocuments(options, services)) {
    const texts = batch.map(({ text }) => text);
    if (!texts.some((text) => text.trim())) continue;
    if (mostly(/^[A-Za-z][\w-]*:[^/]/, texts)) return true;
    if (!mostly(/^[A-Za-z]?\d[\d.-]+$/, texts)) return false;
    const path = listOf(options.path)[batch[0].table];
    throw new InputError(`${path} holds bare codes. Say which \`system\` they belong to, such as CUI.`, {
      option: ['system'],
    });
  }
  return false;
}
