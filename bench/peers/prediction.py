"""The cohorts of the benchmark `prediction`, built again with pandas and fitted by scikit-learn."""

import csv
import hashlib
from itertools import product

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, log_loss, roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import MultiLabelBinarizer

PENALTIES = [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1_000, 3_000, 10_000, 30_000]


def indicators(sets):
    return MultiLabelBinarizer(sparse_output=True).fit_transform(sets).astype(float)


def read_ccs(path, system, column):
    with open(path, encoding="latin-1") as file:
        rows = [[cell.strip("' ") for cell in row] for row in csv.reader(file)]
    return {f"{system}:{row[0]}": system + row[column] for row in rows if len(row) > column}


def discharges(path, people, ccs):
    """Each stated discharge's codes, the baselines' features, who died, and who is held out."""
    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    held_out = np.arange(len(table)) % 5 == 0
    stated = (table["dc_status"] != "not_stated").to_numpy()
    table, person = table[stated], pd.read_csv(people)[stated]
    cells = table.filter(regex=r"^(dx|pc)\d\d$")
    systems = ["ICD9CM:" if name.startswith("dx") else "ICD9Proc:" for name in cells.columns]
    codes = [{system + code.strip("- ") for system, code in zip(systems, row) if code} for row in cells.to_numpy()]
    group_of = read_ccs(ccs[0], "ICD9CM", 1) | read_ccs(ccs[1], "ICD9Proc", 3)
    groups = [{group_of[code] for code in row if code in group_of} for row in codes]
    age = (person["age"] - person["age"].mean()) / person["age"].std()
    covariates = sparse.csr_matrix(np.column_stack([age, person["sex"] == "male"]).astype(float))
    features = {
        "covariates": covariates,
        "groups": sparse.hstack([covariates, indicators(groups)], format="csr"),
        "one-hot": sparse.hstack([covariates, indicators(codes)], format="csr"),
    }
    return codes, features, (table["dc_status"] == "dead").to_numpy(), held_out[stated]


def grid_search(features, outcomes, held_out):
    """What an analyst would write, with age as a straight line."""
    figures = {"cases": outcomes[held_out].sum(), "controls": (~outcomes[held_out]).sum()}
    for name, rows in features.items():
        grid = {"C": [0.003, 0.01, 0.03, 0.1, 0.3, 1, 3]}
        search = GridSearchCV(LogisticRegression(solver="newton-cg"), grid, scoring="neg_log_loss", cv=5)
        margins = search.fit(rows[~held_out], outcomes[~held_out]).decision_function(rows[held_out])
        figures[f"{name} auc"] = roc_auc_score(outcomes[held_out], margins)
        figures[f"{name} auprc"] = average_precision_score(outcomes[held_out], margins)
    return figures


def death(path, people, ccs):
    return grid_search(*discharges(path, people, ccs)[1:])


def new_condition(paths, index_dates, code, seed):
    visits = pd.concat(pd.read_csv(path, dtype=str) for path in paths)
    visits = visits.merge(pd.read_csv(index_dates, dtype=str), left_on="person", right_on="patient")
    before = visits[visits["date"] < visits["index_date"]].groupby("person")["code"].agg(set)
    later = visits[visits["date"] >= visits["index_date"]].groupby("person")["code"].agg(set)
    people = [person for person in before.index.intersection(later.index) if code not in before[person]]
    outcomes = np.array([code in later[person] for person in people])
    hashes = [int(hashlib.md5(f"{seed}:{person}".encode()).hexdigest()[:8], 16) for person in people]
    return grid_search({"one-hot": indicators(before[people])}, outcomes, np.array(hashes) < 0.2 * 2**32)


def pooled(codes, vectors_path, training):
    """The poolings unit, max and min, each centred and scaled as a whole."""
    table = pd.read_csv(vectors_path, sep=" ", skiprows=1, header=None, index_col=0)
    table = table[(table != 0).any(axis=1)]
    vectors, keys = table.to_numpy("float32"), [key.replace(".", "") for key in table.index]
    known = set(keys)
    has = MultiLabelBinarizer(classes=keys, sparse_output=True).fit_transform([row & known for row in codes])
    idf = 1 + np.log((1 + training.sum()) / (1 + has[training].sum(axis=0).A1))
    unit = has @ (vectors * idf[:, None]).astype("float32")
    unit /= np.maximum(np.linalg.norm(unit, axis=1, keepdims=True), 1e-12)
    blocks, filled = [unit], np.diff(has.indptr) > 0
    for extreme in (np.maximum, np.minimum):
        blocks.append(np.zeros_like(unit))
        blocks[-1][filled] = extreme.reduceat(vectors[has.indices], has.indptr[:-1][filled])
    variance = np.mean([len(row) for row in codes]) / len(blocks)
    return np.hstack([(b - b[training].mean(0)) * np.sqrt(variance / b[training].var(0).sum()) for b in blocks])


def tuned(rows, outcomes):
    """medvec's search: downhill from a penalty of 10, on as few folds as hold 2,000 rows and 400 cases.

    The default solver, lbfgs, is faster here than newton-cg.
    """
    folds = np.arange(len(outcomes)) % 5
    used = int(min(5, np.ceil(5 * max(2_000 / len(outcomes), 400 / outcomes.sum()))))
    splits = [(rows[folds != f], outcomes[folds != f], rows[folds == f], outcomes[folds == f]) for f in range(used)]
    models = [LogisticRegression(warm_start=True, max_iter=1000) for _ in splits]

    def loss_at(step):
        return sum(
            log_loss(truth, model.set_params(C=1 / PENALTIES[step]).fit(x, y).predict_proba(test), labels=[False, True])
            for model, (x, y, test, truth) in zip(models, splits)
        )

    first = best = PENALTIES.index(10)
    least = loss_at(best)
    for direction in (1, -1):
        while 0 <= best + direction < len(PENALTIES) and (loss := loss_at(best + direction)) < least:
            best, least = best + direction, loss
        if best != first:
            break
    return models[0].set_params(C=1 / PENALTIES[best]).fit(rows, outcomes)


def same_fits(path, people, ccs, vectors):
    """Every model that `prediction` fits, at every size, from the files on. It works out no interval."""
    codes, features, outcomes, held_out = discharges(path, people, ccs)
    dense = pooled(codes, vectors, ~held_out)
    features["vectors"] = np.hstack([features["covariates"].toarray(), dense], dtype="float32")
    features["both"] = sparse.hstack([features["one-hot"], dense], format="csr", dtype="float32")
    training = np.random.default_rng(1).permutation(np.flatnonzero(~held_out))
    figures = {}
    for (name, rows), (size, draws) in product(features.items(), [(len(training), 1), (10_000, 1), (1_000, 5), (300, 5)]):
        test = rows[held_out]
        aucs = [
            roc_auc_score(outcomes[held_out], tuned(rows[some], outcomes[some]).decision_function(test))
            for some in training[: size * draws].reshape(draws, size)
            if outcomes[some].sum() >= 5
        ]
        if size == len(training):
            figures[name] = np.mean(aucs)
    return figures
