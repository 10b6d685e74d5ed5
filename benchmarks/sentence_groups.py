"""The first paper's clustering experiments, on public groups of sentences."""

import random
import sys
import zlib
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np

import treekern as tk
from treekern import ja

# file: (groups in a sample, sentences in a group), as in the paper where the data allows
SAMPLES = {"structure": (10, 11), "questions": (20, 9), "captions": (20, 9)}


@cache
def groups(data, name, part):
    """The dev or test half of the groups. The ten structures are also split by sentence: "all"."""
    found = defaultdict(list)
    for line in (data / f"ja/groups/{name}.tsv").read_text(encoding="utf-8").splitlines():
        group, text = line.split("\t")
        found[group].append(text)
    names = sorted(found, key=lambda group: zlib.crc32(group.encode()))
    chosen = {"dev": names[::2], "test": names[1::2], "all": names}[part]
    half = slice(part != "dev", None, 2) if name == "structure" else slice(None)
    return [ja.parse(found[group][half]) for group in chosen]


def mean_f(data, name, part, cluster, samples=30):
    """`cluster(sentences, medoids)` starts from one sentence of each group, as in the paper."""
    rng, scores, pool = random.Random(0), [], groups(data, name, part)
    n_groups, size = SAMPLES[name]
    for _ in range(samples):
        drawn = [
            rng.sample(g, min(size, len(g))) for g in rng.sample(pool, min(n_groups, len(pool)))
        ]
        truth = [number for number, group in enumerate(drawn) for _ in group]
        medoids = [truth.index(number) for number in range(len(drawn))]
        clustering = cluster([sentence for group in drawn for sentence in group], medoids)
        scores.append(tk.f_measure(truth, clustering.labels))
    return float(np.mean(scores))


def medoids_by(measure):
    """A `cluster` for `mean_f`: k-medoids on the measure, fitted on each sample."""

    def cluster(sentences, medoids):
        trees = measure.trees(sentences)
        return tk.kmedoids(tk.cdist(trees, trees, measure.fit(trees)), medoids, method="swap")

    return cluster


def top_hits(data, name, part, measure):
    """How often a group's first sentence finds one of its group first, among all the others."""
    pool = groups(data, name, part)
    rest = [sentence for group in pool for sentence in group[1:]]
    truth = np.array([number for number, group in enumerate(pool) for _ in group[1:]])
    _, found = tk.nearest([group[0] for group in pool], rest, 1, measure.fit(rest))
    return float(np.mean(truth[found[:, 0]] == np.arange(len(pool))))


if __name__ == "__main__":  # python benchmarks/sentence_groups.py DATA dev|test
    folder, half, meaning = Path(sys.argv[1]), sys.argv[2], ja.MeaningDistance()
    print(f"questions, top hit: {top_hits(folder, 'questions', half, meaning):.3f}")
    for kind in SAMPLES:
        by = ja.StructureDistance() if kind == "structure" else meaning
        print(f"{kind}, F: {mean_f(folder, kind, half, medoids_by(by)):.3f}")
