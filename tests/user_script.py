"""What a user might write. CI checks it with mypy --strict and pyright, and a test runs it."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

import treekern as tk
from treekern import ja


class SizeGap(tk.Measure):
    symmetric = True

    def pair(self, a: tk.Tree | tk.Forest, b: tk.Tree | tk.Forest) -> float:
        return abs(len(a) - len(b))


class KnownRoots(tk.Kernel):
    def __init__(self, known: frozenset[str] = frozenset()) -> None:
        self.known = known

    def fit(self, items: Iterable[tk.Tree]) -> "KnownRoots":
        return KnownRoots(frozenset(item.label for item in items))

    def pair(self, a: tk.Tree, b: tk.Tree) -> float:
        return float(a.label == b.label and a.label in self.known)


def labels(X: tk.Corpus) -> list[str]:
    return [tk.parse("{a}").label, X[0].label, X[1:][0].children[0].label]


def matrices(X: tk.Corpus) -> list[NDArray[np.float64]]:
    costs = tk.EditDistance(delete=2, insert=2, rename=lambda old, new: float(old != new))
    spelling = tk.Vectorized(lambda old, new: np.not_equal.outer(old, new))
    return [
        tk.pdist(X, costs, workers=1, progress=lambda done, total: None),
        tk.pdist(X, SizeGap(), dtype=np.float64),
        tk.cdist(X, ["{a}"], lambda a, b: abs(len(a) - len(b))),
        tk.paired(X, X, tk.EditDistance(rename=spelling)),
        tk.gram(X, kernel=KnownRoots().fit([tk.Tree("a")])),
        tk.gram(X, kernel=tk.InformationKernel("fit", normalize=True).fit(X)),
        tk.document_gram([X, X[:1]], kernel=tk.PartialTreeKernel(mu=0.5)),
    ]


def search(X: tk.Corpus) -> tuple[int, float]:
    index = tk.Index(X, SizeGap())
    _, indices = index.nearest(["{a{b}}"], k=1)
    _, _, values = tk.within(X, radius=0.1, measure=tk.SubsetTreeKernel())
    return int(indices[0, 0]), float(values.sum())


def explanations(a: tk.Tree, b: str) -> list[float]:
    script: tk.EditScript = tk.edit_script(a, b, tk.EditDistance(rename=0.5))
    fragments = tk.shared_fragments(a, b, tk.SubtreeKernel())
    return [
        tk.distance(a, b, cutoff=3),
        tk.SubsetTreeKernel(decay=1)(a, b),
        *(operation.cost for operation in script.operations),
        *(fragment.contribution for fragment in fragments),
    ]


def clusters(X: tk.Corpus) -> float:
    return tk.f_measure(["a", "a", "x"], tk.kmedoids(tk.pdist(X), 2).labels)


def japanese(texts: list[str]) -> tuple[str, float]:
    sentences = ja.parse(texts)
    measure = ja.SentenceDistance(move=False).fit(sentences)
    return sentences[0].chunks[0].head.lemma, tk.distance(texts[0], sentences[0], measure)


if __name__ == "__main__":
    corpus = tk.Corpus(["{a{b}}", "{a{b}{c}}", "{x{y{z}{z}}}"])
    print(labels(corpus), len(matrices(corpus)), search(corpus), clusters(corpus))
    print(explanations(tk.Tree("a", [tk.Tree("b")]), "{a{c}}"))
    print(japanese(["雨が降った。", "風が吹いた。"]))
