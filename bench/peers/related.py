import numpy as np
import pandas as pd


def related(paths, patient, concepts, out):
    """What goes with some concepts in monthly bags, as an analyst would write it. Nothing is suppressed."""
    columns = [patient, "date", "system", "code"]
    events = pd.concat(pd.read_csv(path, usecols=columns, dtype="category") for path in paths)
    events = pd.DataFrame(
        {
            "patient": pd.factorize(events[patient])[0],
            "day": pd.to_datetime(events.date.astype(str)),
            "key": (events.system.astype(str) + ":" + events.code.astype(str)).astype("category"),
        }
    )
    events["month"] = events.day.dt.year * 12 + events.day.dt.month
    firsts = events.groupby(["patient", "key"], observed=True).day.min()
    sizes = firsts.groupby("key", observed=True).size()
    total = events.patient.nunique()

    tables = []
    for concept in concepts:
        bags = events.loc[events.key == concept, ["patient", "month"]].drop_duplicates()
        pairs = events.merge(bags)[["patient", "key"]].drop_duplicates()
        pairs = pairs[pairs.key != concept].join(firsts, on=["patient", "key"])
        own = pairs.patient.map(firsts.xs(concept, level="key"))
        table = (
            pairs.assign(patients=1, before=pairs.day < own, after=pairs.day > own)
            .groupby("key", observed=True)[["patients", "before", "after"]]
            .sum()
        )
        table["lift"] = table.patients * total / sizes[concept] / sizes.loc[table.index].astype(np.float64)
        tables.append(table.reset_index().assign(concept=concept))
    pd.concat(tables).to_json(out, orient="records")
