"""Analogies and nearest neighbours in vectorised numpy, in float32."""

import time

import numpy as np
import pandas as pd


def stopwatch():
    start, cpu = time.perf_counter(), time.process_time()
    return lambda: {"seconds": time.perf_counter() - start, "cpuSeconds": time.process_time() - cpu}


def unit(matrix):
    return matrix / np.linalg.norm(matrix, axis=1, keepdims=True)


def analogies(vectors, pairs, linear, k=40):
    """A hit needs no sort: it is enough to count the scores above the best target's."""
    table = pd.read_csv(vectors, sep=" ", skiprows=1, header=None, index_col=0)
    matrix = table.to_numpy(np.float32)
    known = pd.read_csv(pairs, sep="\t").drop_duplicates().apply(table.index.get_indexer)
    drugs, diseases = known[(known >= 0).all(axis=1)].sort_values("drug").to_numpy().T

    cost = stopwatch()
    queries, starts, query_of = np.unique(drugs, return_index=True, return_inverse=True)
    candidates = np.ascontiguousarray(unit(matrix).T)
    origins, shifts = matrix[queries], matrix[diseases] - matrix[drugs]
    scores = np.empty((len(queries), len(matrix)), np.float32)
    if linear:
        origins, shifts = origins @ candidates, shifts @ candidates
    rates = []
    for shift in shifts:
        if linear:
            np.add(origins, shift, out=scores)
        else:
            np.matmul(origins + shift, candidates, out=scores)
        best = np.maximum.reduceat(scores[query_of, diseases], starts)
        rates.append(np.mean((scores > best[:, None]).sum(axis=1, dtype=np.uint16) <= k))
    return {**cost(), "Mean seed": float(np.mean(rates)), "Best seed": float(max(rates))}


def top_k(rows, dimensions, k):
    matrix = np.random.default_rng(1).random((rows, dimensions), dtype=np.float32) - 0.5
    cost = stopwatch()
    matrix, found = unit(matrix), []
    for first in range(0, rows, 500):
        scores = matrix[first : first + 500] @ matrix.T
        best = np.argpartition(scores, -k - 1)[:, -k - 1 :]
        found.append(np.take_along_axis(best, np.argsort(-np.take_along_axis(scores, best, 1)), 1)[:, 1:])
    return cost()
