"""gensim's skip-gram on a file of bags, a bag a line, and its reader of vectors."""

import time

from gensim.models import KeyedVectors, Word2Vec


def load(path):
    KeyedVectors.load_word2vec_format(path)


def train(path, out, threads, settings, mode):
    bags = None if mode == "file" else [line.split() for line in open(path)]
    source = {"corpus_file": path} if mode == "file" else {"corpus_iterable": bags}
    softmax = settings["loss"] == "hierarchical-softmax"
    model = Word2Vec(
        sg=1,
        hs=int(softmax),
        negative=0 if softmax else settings["negatives"],
        vector_size=settings["dimensions"],
        window=settings["window"],
        sample=settings["subsample"],
        min_count=1,
        workers=threads,
    )
    model.build_vocab(**source)
    # From a file, each worker measures its progress against this count, but reads only its own share.
    # Given the whole count, the learning rate would fall only part of the way in each epoch.
    examples = model.corpus_count // threads if mode == "file" else model.corpus_count

    cpu_start, start = time.process_time(), time.perf_counter()
    model.train(**source, total_examples=examples, total_words=model.corpus_total_words, epochs=settings["epochs"])
    cost = {"seconds": time.perf_counter() - start, "cpuSeconds": time.process_time() - cpu_start}

    model.wv.vectors.tofile(f"{out}.vectors")
    with open(f"{out}.keys", "w") as keys:
        keys.write("\n".join(model.wv.index_to_key))
    return cost
