import pandas as pd
from scipy import sparse


def load(path):
    """A symmetric matrix from pairs listed once. It checks nothing and maps no ids."""
    edges = pd.read_csv(path, sep="\t", names=["a", "b", "n"], dtype={"a": "int32", "b": "int32", "n": "float64"})
    size = int(max(edges.a.max(), edges.b.max())) + 1
    upper = sparse.csr_matrix((edges.n, (edges.a, edges.b)), shape=(size, size))
    del edges
    return {"Pairs": (upper + upper.T).nnz // 2}
