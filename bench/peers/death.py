"""Logistic regression on one-hot codes and on pooled vectors. The cohort's first rows are the test set."""

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import MultiLabelBinarizer
from threadpoolctl import threadpool_limits

RESAMPLES = 400


def one_hot(cohort):
    cells = cohort.filter(regex=r"^(dx|pc)\d\d$")
    kinds = [name[:2] for name in cells.columns]
    codes = [{kind + code.strip("- ") for kind, code in zip(kinds, row) if code} for row in cells.to_numpy()]
    return MultiLabelBinarizer(sparse_output=True).fit_transform(codes).astype(float)


def pooled(path, cohort):
    return pd.read_parquet(path).set_index("patient").loc[cohort["id"]].filter(regex=r"^v\d").fillna(0).to_numpy(float)


def predict(features, died, train, test):
    """The penalty is chosen by cross-validation within the labelled rows."""
    model = LogisticRegression(solver="liblinear", intercept_scaling=100, random_state=1)
    search = GridSearchCV(model, {"C": np.logspace(-2, 3, 6)}, scoring="neg_log_loss", cv=5)
    return search.fit(features[train], died[train]).decision_function(features[test])


def auc(ranks, died, weights):
    dead, alive = np.bincount(ranks, weights * died), np.bincount(ranks, weights * ~died)
    return dead @ (np.cumsum(alive) - alive / 2) / (dead.sum() * alive.sum())


@threadpool_limits.wrap(limits=1)
def compare(folder, test_rows, labelled_rows):
    cohort = pd.read_csv(f"{folder}/cohort.csv", dtype=str, keep_default_na=False)
    died = (cohort["dc_status"] == "dead").to_numpy()
    test = slice(0, test_rows)
    draws = [slice(first, first + labelled_rows) for first in range(test_rows, len(cohort), labelled_rows)]
    methods = {"codes": one_hot(cohort), **{name: pooled(f"{folder}/{name}.parquet", cohort) for name in ["mean", "idf"]}}
    ranks = [
        [np.unique(predict(features, died, train, test), return_inverse=True)[1] for train in draws]
        for features in methods.values()
    ]

    def scores(chosen, weights):
        means = np.array([np.mean([auc(own[draw], died[test], weights) for draw in chosen]) for own in ranks])
        return np.concatenate([means, means - means[0]])

    # A resample draws anew both the test rows and the labelled sets.
    random = np.random.default_rng(1)
    resampled = [
        scores(random.integers(len(draws), size=len(draws)), random.multinomial(test_rows, [1 / test_rows] * test_rows))
        for _ in range(RESAMPLES)
    ]
    low, high = np.percentile(resampled, [2.5, 97.5], axis=0)
    parts = {"value": scores(range(len(draws)), np.ones(test_rows)), "low": low, "high": high}
    names = [*methods, *(f"{name} gain" for name in methods)]
    figures = {f"{name} {part}": float(value) for part, values in parts.items() for name, value in zip(names, values)}
    return {**figures, "deaths": int(died[test].sum())}
