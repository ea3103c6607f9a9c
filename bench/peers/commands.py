"""A script for each of three commands, with no Python loop over rows. Each imports only what it uses.

python commands.py vectors THREADS claims.csv vectors.txt
python commands.py patients THREADS claims.csv vectors.txt features.parquet
python commands.py events THREADS claims.csv events.parquet
"""

import sys

MIN_PATIENTS = 5
DIMENSIONS = 200


def read_claims(threads, path, dated):
    """Gives the patients' ids, the concepts' keys, and each row's patient, concept and day."""
    import numpy as np
    import pyarrow as pa
    from pyarrow import csv

    pa.set_cpu_count(threads)
    text = pa.dictionary(pa.int32(), pa.string())
    types = {"patient": text, "system": text, "code": text, **({"date": pa.date32()} if dated else {})}
    table = csv.read_csv(
        path,
        read_options=csv.ReadOptions(block_size=1 << 24),
        convert_options=csv.ConvertOptions(column_types=types, include_columns=list(types)),
    ).unify_dictionaries()
    patient, system, code = (table[name].combine_chunks() for name in ("patient", "system", "code"))
    systems, codes = system.dictionary.to_pylist(), code.dictionary.to_pylist()
    pairs = system.indices.to_numpy() * np.int32(len(codes)) + code.indices.to_numpy()
    occurs = np.zeros(len(systems) * len(codes), bool)
    occurs[pairs] = True
    keys = [f"{systems[pair // len(codes)]}:{codes[pair % len(codes)]}" for pair in np.flatnonzero(occurs)]
    concepts = (np.cumsum(occurs, dtype=np.int32) - 1)[pairs]
    days = table["date"].cast(pa.int32()).to_numpy() if dated else None
    return patient.dictionary, keys, patient.indices.to_numpy(), concepts, days


def incidence(rows, columns, shape):
    import numpy as np
    from scipy import sparse

    return sparse.csr_matrix((np.ones(len(rows), bool), (rows, columns)), shape).astype(np.float32)


def vectors(threads, path, out):
    """Monthly bags, their co-occurrences, positive PMI with smoothed contexts, and its SVD."""
    import numpy as np
    import pyarrow as pa
    from pyarrow import csv
    from sklearn.utils.extmath import randomized_svd

    ids, keys, patients, concepts, days = read_claims(threads, path, dated=True)
    first = days.min()
    months = np.arange(first, days.max() + 1).astype("datetime64[D]").astype("datetime64[M]").astype(np.int32)
    months -= months[0]
    span = months[-1] + 1
    holders = np.bincount(incidence(patients, concepts, (len(ids), len(keys))).indices, minlength=len(keys))
    kept = np.flatnonzero(holders >= MIN_PATIENTS)
    bags = incidence(patients * span + months[days - first], concepts, (len(ids) * span, len(keys)))

    counts = (bags.T.tocsr() @ bags)[kept][:, kept]
    rows = np.repeat(np.arange(len(kept), dtype=np.int32), np.diff(counts.indptr))
    counts.data[rows == counts.indices] = 0
    totals = np.maximum(np.asarray(counts.sum(axis=1)).ravel(), 1)
    contexts = totals**0.75 / (totals**0.75).sum()
    counts.data = np.log(np.maximum(counts.data / (totals[rows] * contexts[counts.indices]), 1))
    counts.eliminate_zeros()
    left, values, _ = randomized_svd(counts, DIMENSIONS, n_iter=4, random_state=1)

    columns = [pa.array(keys).take(kept), *np.ascontiguousarray((left * np.sqrt(values)).T)]
    with open(out, "wb") as file:
        file.write(f"{len(kept)} {DIMENSIONS}\n".encode())
        options = csv.WriteOptions(include_header=False, delimiter=" ", quoting_style="none")
        csv.write_csv(pa.table(columns, names=[str(place) for place in range(len(columns))]), file, options)


def patients(threads, path, vectors_path, out):
    """The mean vector of each patient's distinct concepts."""
    import numpy as np
    import pyarrow as pa
    from pyarrow import compute, csv, parquet

    ids, keys, owners, concepts, _ = read_claims(threads, path, dated=False)
    with open(vectors_path) as file:
        names = [f"v{place}" for place in range(1, int(file.readline().split()[1]) + 1)]
    table = csv.read_csv(
        vectors_path,
        csv.ReadOptions(skip_rows=1, column_names=["key", *names]),
        csv.ParseOptions(delimiter=" "),
        csv.ConvertOptions(column_types=dict.fromkeys(names, pa.float32())),
    )
    rows = compute.index_in(pa.array(keys), table["key"].combine_chunks()).fill_null(-1).to_numpy()
    has_vector = (rows >= 0).astype(np.float32)
    matrix = np.column_stack([table[name].to_numpy() for name in names])[rows] * has_vector[:, None]

    held = incidence(owners, concepts, (len(ids), len(keys)))
    means = held @ matrix
    means /= np.maximum(held @ has_vector, 1)[:, None]
    features = pa.table([ids, *np.ascontiguousarray(means.T)], names=["patient", *names])
    parquet.write_table(features, out, use_dictionary=False)


def events(threads, path, out):
    """A copy, which checks, sorts and drops nothing."""
    import duckdb

    types = "{patient: 'VARCHAR', date: 'DATE', system: 'VARCHAR', code: 'VARCHAR'}"
    duckdb.connect(config={"threads": threads}).execute(
        f"COPY (FROM read_csv($path, columns = {types}, header = true, auto_detect = false)) TO $out (FORMAT parquet)",
        {"path": path, "out": out},
    )


if __name__ == "__main__":
    name, threads, *paths = sys.argv[1:]
    {"vectors": vectors, "patients": patients, "events": events}[name](int(threads), *paths)
