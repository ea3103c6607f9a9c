"""Monthly bags by pandas, with categorical columns and no Python loop over rows, then gensim's skip-gram."""

import time

import numpy as np
import pandas as pd
from gensim.models import Word2Vec


def read_bags(path, min_patients):
    claims = pd.read_csv(path, dtype="category")
    dates = pd.to_datetime(claims.date.cat.categories)
    codes = claims.code.cat.categories
    keys = np.array([f"{system}:{code}" for system in claims.system.cat.categories for code in codes], dtype=object)
    events = pd.DataFrame(
        {
            "patient": claims.patient.cat.codes,
            "month": (12 * dates.year + dates.month).to_numpy(np.int16)[claims.date.cat.codes],
            "concept": claims.system.cat.codes.astype(np.int32) * len(codes) + claims.code.cat.codes,
        }
    )
    del claims
    events = events.drop_duplicates()
    events = events[events.groupby("concept").patient.transform("nunique") >= min_patients]

    random = np.random.default_rng(1)
    bags = events.groupby(["patient", "month"], sort=False).ngroup().to_numpy()
    bags = random.permutation(bags.max() + 1)[bags]
    words = keys[events.concept.to_numpy()[np.argsort(bags + random.random(len(bags)))]].tolist()
    ends = np.cumsum(np.bincount(bags)).tolist()
    return [words[start:end] for start, end in zip([0, *ends], ends)]


def train(path, out, threads, min_patients, dimensions, negatives, window, epochs, subsample):
    bags = read_bags(path, min_patients)
    start = time.perf_counter()
    model = Word2Vec(
        bags,
        sg=1,
        vector_size=dimensions,
        negative=negatives,
        window=window,
        epochs=epochs,
        sample=subsample,
        min_count=1,
        workers=threads,
    )
    training = time.perf_counter() - start
    model.wv.save_word2vec_format(out)
    return {"Mentions": model.corpus_total_words, "Seconds of training": training}
