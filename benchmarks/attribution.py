"""Who wrote a held-out work, judged from 100 of its sentences? Five folds over the works.

Every other work of each author is a dev work: those chose the kernel. The rest are test works.
"""

import random
from itertools import pairwise

import numpy as np

import treekern as tk
from treekern import ja

SENTENCES, FOLDS = 100, 5


def ranker(training, tests):
    model = ja.AuthorRanker(training)
    return [model.rank(text)[0][0] for text in tests]


def ridge(encoder, kernel):
    """AuthorRanker's classifier, on other trees. `encoder` sees only the training sentences."""

    def attribute(training, tests):
        encode = encoder([sentence for text in training.values() for sentence in text])
        owners, blocks = [], []
        for owner, text in enumerate(training.values()):
            n = len(text) // SENTENCES
            for block in np.linspace(0, n - 1, min(n, 100)).astype(int) * SENTENCES:
                owners.append(owner)
                blocks.append(encode(text[block : block + SENTENCES]))
        K = tk.document_gram(blocks + list(map(encode, tests)), blocks, kernel, True) + 1
        targets, n = np.eye(len(training))[owners], len(blocks)
        penalty = 0.003 * len(training) * (targets @ targets.mean(axis=0))
        scores = K[n:] @ np.linalg.solve(K[:n] + np.diag(penalty), targets)
        return [list(training)[best] for best in scores.argmax(axis=1)]

    return attribute


def style_encoder(encoding):
    def encoder(training):
        arcs = ja.ArcProbabilities.fit(training)
        return lambda text: ja.style_trees(text, arcs, encoding)

    return encoder


def pos_bigrams(text):
    tags = ([m.pos + m.pos1 for c in sentence.chunks for m in c.morphemes] for sentence in text)
    return [tk.Forest([tk.Tree(a, [tk.Tree(b)]) for a, b in pairwise(row)]) for row in tags]


METHODS = {
    "AuthorRanker": ranker,
    "arcs, unweighted": ridge(style_encoder("arcs"), tk.SubsetTreeKernel()),
    "arcs, information": ridge(style_encoder("arcs"), tk.InformationKernel(None)),
    "heads, information": ridge(style_encoder("heads"), tk.InformationKernel(None)),
    "POS bigrams": ridge(lambda _: pos_bigrams, tk.SubsetTreeKernel()),
}


def attribution_scores(works):
    rng = random.Random(0)
    entries = [
        (author, work, rng.sample(work, SENTENCES), number % FOLDS, number % 2 == 1)
        for author, own in works.items()
        for number, work in enumerate(work for work in own if len(work) >= SENTENCES)
    ]
    is_test = np.array([entry[4] for entry in entries])
    rows = [["attribution", f"{is_test.sum()} test works", f"all {len(entries)} works"]]
    for name, attribute in METHODS.items():
        right = np.zeros(len(entries))
        for fold in range(FOLDS):
            training = {author: [] for author in works}
            for author, work, _, its_fold, _ in entries:
                training[author] += work if its_fold != fold else []
            held = [k for k, entry in enumerate(entries) if entry[3] == fold]
            found = attribute(training, [entries[k][2] for k in held])
            right[held] = [entries[k][0] == author for k, author in zip(held, found, strict=True)]
        rows.append([name, f"{right[is_test].mean():.3f}", f"{right.mean():.3f}"])
    return rows
