import { join } from 'node:path';
import {
  CorpusWriter,
  countOf,
  describeLeftOut,
  expandPath,
  formatCount,
  inject,
  injectable,
  InputError,
  listOf,
  once,
  readCodeColumn,
  sumOf,
  tokens,
  wordsOf,
  type ConceptSource,
  type Corpus,
  type DataReport,
  type Log,
  type Progress,
} from '@medvec/core';
import { readLineBatches } from '@medvec/tables';
import type { TextOptions } from './options.js';
import { recodeCorpus } from './recode-corpus.js';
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
    const paths = [...new Set(listOf(this.options.path).flatMap(expandPath))];
    const report: DataReport = { tables: [], systems: [] };
    const coded = system !== undefined || (await this.holdsKeys(paths));
    const written = await this.readTerms(paths, coded ? splitCodes : wordsOf, report);

    let keyOf = (term: string): string | undefined => term;
    if (coded) {
      const { keys, counts } = written.vocabulary;
      const where = listOf(this.options.path).join(', ');
      const cells = keys.map((term, id) => [term, counts[id]] as const);
      const column = readCodeColumn(system, cells, { where, option: ['system'] });
      describeLeftOut(column, where, this.log);
      report.systems = column.systems;
      keyOf = (term) => column.keys.get(term);
    }

    const prefix = join(this.scratch, 'documents');
    const corpus = await recodeCorpus(written, keyOf, { minDocuments, prefix, signal: this.signal });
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

  /** The documents with every term as it is written. */
  private async readTerms(
    paths: string[],
    split: (line: string) => string[],
    report: DataReport,
  ): Promise<Corpus> {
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
    for (const path of paths) {
      const before = documents;
      for await (const lines of readLineBatches(path, { signal: this.signal })) {
        for (const line of lines) {
          const terms = split(line);
          if (terms.length === 0) continue;
          writer.add(terms.map(idOf), true);
          documents++;
        }
        this.progress('Reading documents', documents);
      }
      report.tables.push({ path, rows: documents - before, leftOut: {} });
    }
    return writer.finish({ keys: [...ids.keys()], counts: Float64Array.from(counts) }, { ordered: true });
  }
}
