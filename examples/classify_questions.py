"""Classifies trees with an SVM. Cross-validation on the training set chooses every parameter.

Usage: python examples/classify_questions.py TRAIN.tsv TEST.tsv, each of lines `class<TAB>(tree)`.
"""

import sys

from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import Pipeline
from sklearn.svm import SVC

import treekern as tk
from treekern.sklearn import KernelTransformer

train, test = tk.read(sys.argv[1]), tk.read(sys.argv[2])
model = Pipeline(
    [("trees", KernelTransformer()), ("svm", OneVsRestClassifier(SVC(kernel="precomputed")))]
)
kernels = [tk.SubsetTreeKernel(decay, leaves=True, normalize=True) for decay in (0.2, 0.4)]
kernels += [
    tk.PartialTreeKernel(decay, terminal_factor=factor, normalize=True)
    for decay, factor in ((0.4, 5), (0.6, 3))
]
grid = {"trees__kernel": kernels, "svm__estimator__C": [3, 10]}
search = GridSearchCV(model, grid, cv=3).fit(train, train.classes)
print(search.best_estimator_[0].kernel, search.best_estimator_[1].estimator)
print(f"cross-validation: {search.best_score_:.1%}, test: {search.score(test, test.classes):.1%}")
