"""Logistic regression on NHDS's one-hot codes, with every fifth discharge held out."""

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import MultiLabelBinarizer


def one_hot(path):
    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    cells = table.filter(regex=r"^(dx|pc)\d\d$")
    kinds = [name[:2] for name in cells.columns]
    codes = [{kind + code.strip("- ") for kind, code in zip(kinds, row) if code} for row in cells.to_numpy()]
    features = MultiLabelBinarizer(sparse_output=True).fit_transform(codes).astype(float)
    died, stated = (table["dc_status"] == "dead").to_numpy(), (table["dc_status"] != "not_stated").to_numpy()
    held_out = np.arange(len(table)) % 5 == 0
    train, test = stated & ~held_out, stated & held_out
    search = GridSearchCV(LogisticRegression(max_iter=1000), {"C": [0.03, 0.1, 0.3, 1, 3]}, scoring="neg_log_loss", cv=3)
    search.fit(features[train], died[train])
    return {"auc": roc_auc_score(died[test], search.decision_function(features[test]))}
