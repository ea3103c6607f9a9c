import type { Graph, Services } from '@medvec/sdk';
import { asMatrix, type Matrix, type Workspace } from '@medvec/sdk/kernels';
import { addTo, rowAt, unitRows } from '@medvec/sdk/unstable';
import { bookBytes, bookVectors } from './book-vectors.js';
import type { CodeBook } from './code-book.js';
import { constants } from './constants.js';
import type { InformedOptions } from './options.js';
import { recordBytes, recordVectors } from './record-vectors.js';
import type { GraphOutline } from '../training-graph.js';
import { valuesOf, type SparseRows } from '../sparse-rows.js';

export interface Plan<Counts = Graph> {
  book: CodeBook;
  features: SparseRows;
  graph: Counts;
  /** The length of each part of a vector. */
  dimensions: { records: number; book: number };
}

/** The workspace that `informedVectors` needs. */
export function informedBytes({ features, graph, dimensions }: Plan<GraphOutline>): number {
  return Math.max(
    recordBytes(features, graph.vocabulary.keys.length, dimensions.records),
    bookBytes(features, graph, dimensions.book),
  );
}

/** Rows of unit length: what the records say of each concept, and then what the book says. A concept of which neither says anything gets zeros. */
export function informedVectors(
  plan: Plan,
  { vectors: own, reliability }: { vectors: Matrix; reliability: Float64Array },
  { bookShare, halfTrust }: InformedOptions,
  { kernels, random, progress, signal }: Pick<Services, 'kernels' | 'random' | 'progress' | 'signal'>,
): Promise<Matrix> {
  const { book, features, graph, dimensions } = plan;
  const mentions = graph.vocabulary.counts;
  const trust = mentions.map((count, row) =>
    rowAt(own, row).some(Boolean) ? (reliability[row] * count) / (count + halfTrust) : 0,
  );
  const join = async (workspace: Workspace) => {
    const [rows, columns] = [book.keys.length, dimensions.records + dimensions.book];
    const vectors = asMatrix(new Float32Array(rows * columns), rows, columns);
    const bookShares = book.keys.map((_, row) => bookShare * (1 - constants.bookFade * (trust[row] ?? 0)));

    const release = workspace.mark();
    const ofRecords = await recordVectors(workspace, book, features, {
      vectors: own,
      mentions,
      trust,
      reliability,
    });
    bookShares.forEach((share, row) =>
      addTo(rowAt(vectors, row), Math.sqrt(1 - share), rowAt(ofRecords, row)),
    );
    release();

    if (features.width > 0) {
      const settings = { dimensions: dimensions.book, reliability, random, progress, signal };
      const ofBook = await bookVectors(workspace, plan, settings);
      bookShares.forEach((share, row) => {
        const isKnown = trust[row] > 0 || valuesOf(features, row).length > 0;
        if (isKnown)
          addTo(rowAt(vectors, row).subarray(dimensions.records), Math.sqrt(share), rowAt(ofBook, row));
      });
    }
    unitRows(vectors);
    return vectors;
  };
  return kernels.withWorkspace(informedBytes(plan), join, 'Lower dimensions, or cover fewer codes.');
}
