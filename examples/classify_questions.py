"""Classifies questions with an SVM on the mean of three kernels: syntax, word pairs and key words.

Cross-validation on the training set chooses the parameters. KeLP's published setting follows.
Usage: python examples/classify_questions.py TRAIN.tsv TEST.tsv, each of lines `class<TAB>(tree)`.
The trees are relation-centred, as KeLP's are: (SYNT##nsubj (POS##NN LEX##film::n)).
"""

import sys
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import FeatureUnion, Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVC

import treekern as tk
from treekern.sklearn import KernelTransformer


def words(tree: tk.Tree) -> Iterator[tuple[str, str, str]]:
    """(word, tag, relation), in order."""
    for child in tree.children:
        if child.label.startswith("POS##"):
            yield child.children[0].label, child.label, tree.label
        else:
            yield from words(child)


def linked(pairs: Iterable[tuple[str, str]]) -> tk.Forest:
    """SST with leaves then counts the shared pairs, and their second words."""
    return tk.Forest(tk.Tree(first, [tk.Tree(second)]) for first, second in pairs)


def word_pairs(tree: tk.Tree) -> tk.Forest:
    return linked(pairwise(["^", *(word for word, _, _ in words(tree))]))


def key_words(tree: tk.Tree) -> tk.Forest:
    """The opening word, the first noun that modifies no other, and the root."""
    found = list(words(tree))
    nouns = [w for w, tag, role in found if "#NN" in tag and not role.endswith(("#nn", "#poss"))]
    roots = [("root", c.children[0].label) for c in tree.children if c.label.startswith("POS##")]
    return linked([("first", found[0][0]), *((found[0][0], noun) for noun in nouns[:1]), *roots])


class FairSVC(SVC):
    """As in KeLP: the positive examples together weigh as much as the negative ones."""

    def fit(self, X: np.ndarray, y: np.ndarray) -> "FairSVC":
        return super().fit(X, y, sample_weight=np.where(y, (len(y) - y.sum()) / y.sum(), 1))


views = [("syntax", KernelTransformer(tk.PartialTreeKernel(0.6, normalize=True)))]
for view in (word_pairs, key_words):
    convert = FunctionTransformer(lambda trees, view=view: list(map(view, trees)))
    counts = KernelTransformer(tk.SubsetTreeKernel(1, leaves=True, normalize=True))
    views.append((view.__name__, make_pipeline(convert, counts)))
model = Pipeline(
    [
        ("kernels", FeatureUnion(views)),
        ("mean", FunctionTransformer(lambda K: sum(np.hsplit(K, len(views))) / len(views))),
        ("svm", OneVsRestClassifier(SVC(kernel="precomputed"))),
    ]
)
grid = {"kernels__syntax__kernel__terminal_factor": [3, 8], "svm__estimator__C": [3, 10]}
train, test = tk.read(sys.argv[1]), tk.read(sys.argv[2])
search = GridSearchCV(model, grid, cv=5).fit(train, train.classes)
print(search.best_params_)
print(f"cross-validation: {search.best_score_:.1%}, test: {search.score(test, test.classes):.1%}")

kelp = make_pipeline(
    KernelTransformer(tk.SubsetTreeKernel(0.4, leaves=True, normalize=True)),
    OneVsRestClassifier(FairSVC(kernel="precomputed", C=3)),
)
print(f"KeLP's setting, test: {kelp.fit(train, train.classes).score(test, test.classes):.1%}")
