"""A linear SVM on TF-IDF character 2- to 5-grams, in scikit-learn."""

import json
import time
from collections import Counter
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC


def ngrams():
    return TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)


def read(path):
    with open(path, encoding="latin-1", newline="\n") as lines:
        concepts, _, phrases = zip(*(line.rstrip("\r\n").split("\t") for line in lines))
    return phrases, concepts


def fit(stem):
    phrases, concepts = read(f"{stem}.train.txt")
    model = make_pipeline(ngrams(), LinearSVC())
    start, cpu_start = time.perf_counter(), time.process_time()
    model.fit(phrases, concepts)
    cost = {"seconds": time.perf_counter() - start, "cpuSeconds": time.process_time() - cpu_start}

    distinct = list(set(phrases))
    start = time.perf_counter()
    model.predict(distinct)
    rate = len(distinct) / (time.perf_counter() - start)
    return {**cost, "Accuracy": model.score(*read(f"{stem}.test.txt")), "Phrases a second": rate}


def answer(rows, phrases, out):
    """Fits on rows of a phrase and a concept, and writes the concept of each phrase. Repeats become weights."""
    counts = Counter((phrase.lower(), concept) for phrase, concept in rows)
    texts, concepts = zip(*counts)
    vectoriser = ngrams().fit(phrase for phrase, _ in rows)
    model = LinearSVC(random_state=0).fit(vectoriser.transform(texts), concepts, sample_weight=list(counts.values()))
    Path(out).write_text(json.dumps(model.predict(vectoriser.transform(phrases)).tolist()))
