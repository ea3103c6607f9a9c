"""The kernels' jobs in numpy, which calls OpenBLAS, and in scipy."""

import time

import numpy as np
import scipy.sparse


def rate(operations, work):
    """GFLOP/s over a second or more, after one call to warm up."""
    work()
    calls, start = 0, time.perf_counter()
    while (seconds := time.perf_counter() - start) < 1:
        work()
        calls += 1
    return operations * calls / seconds / 1e9


def noise(*shape):
    return np.random.default_rng(shape).random(shape, dtype=np.float32) - 0.5


def dense(rows, depth, columns):
    a, b, out = noise(rows, depth), noise(depth, columns), noise(rows, columns)
    return {"rate": rate(2 * rows * depth * columns, lambda: np.matmul(a, b, out=out))}


def sparse(rows, depth, columns, perRow):
    gap = depth // perRow
    indices = np.arange(perRow) * gap + np.random.default_rng(1).integers(gap, size=(rows, perRow))
    a = scipy.sparse.csr_matrix((noise(rows * perRow), indices.ravel(), np.arange(rows + 1) * perRow), (rows, depth))
    b = noise(depth, columns)
    return {"rate": rate(2 * rows * perRow * columns, lambda: a @ b)}


def top_k(rows, depth, columns, k):
    queries, candidates = noise(rows, depth), noise(columns, depth)

    def search():
        scores = queries @ candidates.T
        best = np.argpartition(scores, -k)[:, -k:]
        return np.take_along_axis(best, np.argsort(-np.take_along_axis(scores, best, 1)), 1)

    return {"rate": rate(2 * rows * depth * columns, search)}
