import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import {
  CorpusWriter,
  countOf,
  expandPath,
  formatCount,
  Gate,
  inject,
  injectable,
  InputError,
  listOf,
  once,
  sumOf,
  tokens,
} from '@medvec/sdk';
import type { ConceptSource, DataReport, Log, Progress } from '@medvec/sdk';
import { describeLeftOut, readCodeColumn } from '@medvec/sdk/codes';
import { readLineBatches } from '@medvec/sdk/tables';
import { plainWords } from './identifiers.js';
import type { TextOptions } from './options.js';
import { plainSystem, recodeCorpus } from './recode-corpus.js';
import { mostly, splitCodes } from './terms.js';

/** Far above the vocabulary of all of PubMed, and below what a JavaScript map can hold. */
const mostTerms = 10_000_000;

@injectable()
export class TextSource implements ConceptSource {
  constructor(
    @inject(tokens.options) private readonly options: TextOptions,
    @inject(tokens.scratch) private readonly scratch: string,
    @inject(tokens.signal) private readonly signal: AbortSignal,
    @inject(tokens.progress) private readonly progress: Progress,
    @inject(tokens.log) private readonly log: Log,
  ) {}

  /** Documents stand for patients. */
  get minPatients() {
    return this.options.minDocuments;
  }

  async corpus() {
    return (await this.read()).corpus;
  }

  async summary() {
    const { bags, vocabulary } = await this.corpus();
    const mentions = sumOf(vocabulary.counts);
    return { patients: null, bags, concepts: vocabulary.keys.length, mentions };
  }

  async report() {
    return (await this.read()).report;
  }

  private readonly read = once(async () => {
    const { system, minDocuments } = this.options;
    const patterns = listOf(this.options.path);
    const coded = system !== undefined || (await this.holdsKeys(patterns.flatMap(expandPath)));
    let identifiers = 0;
    const splitWords = (line: string) => {
      const found = plainWords(line);
      identifiers += found.identifiers;
      return found.words.length + found.identifiers > 0 ? found.words : undefined;
    };
    const { written, tables } = await this.readTerms(patterns, coded ? splitCodes : splitWords);

    const { keys, counts } = written.vocabulary;
    const where = patterns.join(', ');
    const column = coded
      ? readCodeColumn(
          system,
          keys.map((term, id) => [term, counts[id]] as const),
          { where, option: ['system'] },
        )
      : undefined;
    if (column) describeLeftOut(column, where, this.log);

    const gate = new Gate(minDocuments);
    const { corpus, documentsOf, rare, emptied } = await recodeCorpus(
      written,
      (term) => (column ? column.keys.get(term) : term),
      { gate, prefix: join(this.scratch, 'documents'), signal: this.signal },
    );
    const systems = column?.systems ?? [
      {
        system: plainSystem,
        codes: sumOf(counts) + identifiers,
        leftOut: reasonFor('id, date, phone number or address', identifiers),
      },
    ];
    const report: DataReport = {
      tables: tables.map(({ path, first, end }) => ({
        path,
        rows: end - first,
        leftOut: reasonFor(
          'no term left',
          emptied.filter((document) => document >= first && document < end).length,
        ),
      })),
      systems: gate.systems(systems, documentsOf),
      rare,
    };
    if (corpus.bags > 0) return { corpus, report };
    throw new InputError(
      `No ${coded ? 'concept' : 'word'} occurs in ${countOf(minDocuments, 'document')} or more. The text has ` +
        `${countOf(written.bags, 'document')}, one a line. Lower minDocuments, or add text.`,
      { option: ['minDocuments'] },
    );
  });

  private async holdsKeys(paths: string[]): Promise<boolean> {
    for (const path of paths) {
      for await (const lines of readLineBatches(path)) {
        if (!lines.some((line) => line.trim())) continue;
        if (mostly(/^[A-Za-z][\w-]*:[^/]/, lines)) return true;
        if (!mostly(/^[A-Za-z]?\d[\d.-]+$/, lines)) return false;
        throw new InputError(`${path} holds bare codes. Say which \`system\` they belong to, such as CUI.`, {
          option: ['system'],
        });
      }
    }
    return false;
  }

  /** The documents with every term as it is written, and the range of them that each pattern gave. */
  private async readTerms(patterns: string[], split: (line: string) => string[] | undefined) {
    const writer = new CorpusWriter(join(this.scratch, 'terms'));
    const ids = new Map<string, number>();
    const counts: number[] = [];
    const idOf = (term: string) => {
      let id = ids.get(term);
      if (id === undefined) {
        id = counts.push(0) - 1;
        if (id === mostTerms) {
          throw new InputError(
            `The text has more than the limit of ${formatCount(mostTerms)} distinct terms.`,
          );
        }
        // A slice of a string would keep the whole piece of the file that it was cut from.
        ids.set(Buffer.from(term).toString(), id);
      }
      counts[id]++;
      return id;
    };
    let documents = 0;
    const tables = [];
    const seen = new Set<string>();
    for (const pattern of patterns) {
      const first = documents;
      for (const path of expandPath(pattern).filter((path) => !seen.has(path))) {
        seen.add(path);
        for await (const lines of readLineBatches(path, { signal: this.signal })) {
          for (const terms of lines.map(stripVTControlCharacters).map(split)) {
            if (!terms) continue;
            writer.add(terms.map(idOf), true);
            documents++;
          }
          this.progress('Reading documents', documents);
        }
      }
      tables.push({ path: pattern, first, end: documents });
    }
    const vocabulary = { keys: [...ids.keys()], counts: Float64Array.from(counts) };
    return { written: writer.finish(vocabulary, { ordered: true }), tables };
  }
}

function reasonFor(reason: string, count: number): Record<string, number> {
  return count > 0 ? { [reason]: count } : {};
}
