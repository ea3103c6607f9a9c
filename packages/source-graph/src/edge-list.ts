import { canonicalKey, Gate, InputError, message, total } from '@medvec/sdk';
import type { ConceptSource, DataReport, Graph } from '@medvec/sdk';
import { describeLeftOut, isMissing, readCodeColumn } from '@medvec/sdk/codes';
import {
  compareText,
  indexKeys,
  listOf,
  once,
  placeCode,
  sumOf,
  usualDelimiters,
} from '@medvec/sdk/unstable';
import { loadEdges, surveyEdges, type EdgeTable } from './edges.js';
import type { GraphOptions } from './options.js';
import { isHeading, readIds, readMentions, readNames } from './side-tables.js';
import type { CountsServices } from './services.js';

/** The files of one edge list. It holds one kind of count, which it gives whatever is asked for. */
export class EdgeList implements ConceptSource {
  constructor(
    private readonly paths: string[],
    private readonly options: GraphOptions,
    private readonly services: CountsServices,
  ) {}

  readonly graph = once(async (): Promise<Graph> => {
    const { edges, keyOf, nodes } = await this.survey();
    // Two spellings of a code are one concept. Two ids for a code are two, whose counts are then added.
    const identity = (name: string) => (this.options.ids ? name : keyOf(name)!);
    const keyed = new Map(nodes.map((name) => [identity(name), keyOf(name)!]));
    const concepts = [...keyed].sort(([a, keyA], [b, keyB]) => compareText(keyA, keyB) || compareText(a, b));
    const places = indexKeys(concepts.map(([concept]) => concept));
    const ids = new Map(nodes.map((name) => [name, places.get(identity(name))!]));
    const vocabulary = { keys: concepts.map(([, key]) => key), counts: new Float64Array(concepts.length) };
    const graph = await loadEdges(edges, vocabulary, ids, this.services);
    if (graph.columns.length === 0) throw this.nothingToRead();

    const mentions = await this.mentions();
    graph.vocabulary.keys.forEach((key, row) => {
      graph.vocabulary.counts[row] = mentions?.get(key) || rowSum(graph, row);
    });
    return graph;
  });

  async labels() {
    const { names } = this.options;
    return names
      ? readNames(this.services.tables, names, (await this.survey()).keyOf)
      : new Map<string, string>();
  }

  async summary() {
    const { keys, counts } = (await this.graph()).vocabulary;
    const mentions = this.options.mentions ? sumOf(counts) : null;
    return { patients: null, bags: null, concepts: keys.length, mentions };
  }

  async report() {
    return (await this.survey()).report;
  }

  private async mentions() {
    const { mentions } = this.options;
    return mentions ? readMentions(this.services.tables, mentions, (await this.survey()).keyOf) : undefined;
  }

  private readonly survey = once(async () => {
    const { options, services } = this;
    const parts: EdgeTable[] = [];
    for (const path of this.paths) parts.push(await this.open(path));
    const edges = await surveyEdges(parts, services);
    const found = edges.nodes;
    const tables = this.paths.map((path, index) => ({ path, rows: edges.parts[index].rows, leftOut: {} }));
    const report: DataReport = { tables, systems: [] };

    const codes = options.ids === undefined ? undefined : await readIds(services.tables, options.ids);
    const codeOf = (name: string) => (codes ? codes.get(name.trim()) : name.trim());
    const where = options.ids ?? listOf(options.path).join(', ');
    const cells = found.map(({ name, cells }) => [codeOf(name) ?? null, cells] as const);
    const column = readCodeColumn(options.system, cells, { where, option: ['system'] });
    describeLeftOut(column, where, services.log);
    // An edge list tells of no patients, so cells stand for them. A declared system is the config's own text.
    const cellsOf = new Map(column.systems.map(({ system, codes }) => [system, codes]));
    report.systems = options.system
      ? column.systems
      : new Gate().systems(column.systems, (system) => cellsOf.get(system)!);
    const uncoded = new Set(found.map(({ name }) => name).filter((name) => isMissing(codeOf(name))));
    if (uncoded.size > 0) {
      services.log.warn(
        message`${where} gives no code for ${total(uncoded.size, 'concept')}, whose pairs are left out.`,
      );
    }

    const keyOf = (name: string) => {
      const code = codeOf(name) ?? '';
      const placed =
        typeof options.system === 'object'
          ? placeCode(options.system, '', code)
          : { system: options.system, code };
      return column.keys.get(code) ?? canonicalKey(placed.code, placed.system);
    };
    const nodes = found.filter(({ name }) => column.keys.has(codeOf(name) ?? ''));
    if (nodes.length === 0) throw this.nothingToRead();
    return { edges, keyOf, nodes: nodes.map(({ name }) => name), report };
  });

  private async open(path: string): Promise<EdgeTable> {
    const named = this.options.columns;
    const table = await this.services.tables.open(path, {
      delimiter: [...usualDelimiters, ' '],
      ...(named
        ? { expect: named }
        : { columns: ['a', 'b', 'count'], isHeader: (cells) => isHeading(cells.at(-1)) }),
    });
    if (named) return { table, columns: named.map((name, index) => table.column(name, ['columns', index])) };
    // pandas and R write row numbers first, under an empty heading.
    const columns = table.columns.filter((name) => name !== 'column1' || table.columns.length === 3);
    const isCount = (name: string) => Number(/^(counts?|n|weight|freq(uency)?)$/i.test(name));
    const headed = columns.filter((name) => isCount(name) || /^(a|b|source|target|from|to)$/i.test(name));
    const three = [columns, headed].find(({ length }) => length === 3);
    if (three) return { table, columns: three.sort((a, b) => isCount(a) - isCount(b)) };
    throw new InputError(
      `${path} has the columns ${table.columns.join(', ')}. An edge list has three: two concepts and their ` +
        'count. Name them in `columns`.',
      { option: ['columns'] },
    );
  }

  private nothingToRead(): InputError {
    return new InputError(
      `${this.paths.join(', ')} holds no pair of two well-formed concepts with a count above zero.`,
      { option: ['path'] },
    );
  }
}

function rowSum({ rowStarts, counts }: Graph, row: number): number {
  let sum = 0;
  for (let at = rowStarts[row], end = rowStarts[row + 1]; at < end; at++) sum += counts[at];
  return sum;
}
