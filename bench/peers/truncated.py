"""scikit-learn's randomized SVD with its default settings, in float32."""

import json
import time
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.utils.extmath import randomized_svd


def factorise(folder, rank):
    folder = Path(folder)
    starts, columns = (np.fromfile(folder / part, np.int32) for part in ("rowStarts", "columns"))
    matrix = csr_matrix((np.fromfile(folder / "values", np.float32), columns, starts), (len(starts) - 1,) * 2)
    cpu_start, start = time.process_time(), time.perf_counter()
    _, singular_values, _ = randomized_svd(matrix, rank, random_state=1)
    cost = {"seconds": time.perf_counter() - start, "cpuSeconds": time.process_time() - cpu_start}
    (folder / "scikit-learn.json").write_text(json.dumps(singular_values.tolist()))
    return cost
