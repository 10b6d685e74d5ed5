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
grid = {
    "trees__kernel": [tk.SubsetTreeKernel(leaves=True, normalize=True)],
    "trees__kernel__decay": [0.2, 0.4, 0.6],
    "svm__estimator__C": [3, 10],
}
search = GridSearchCV(model, grid, cv=3).fit(train, train.classes)
print(search.best_estimator_[0].kernel, search.best_estimator_[1].estimator)
print(f"cross-validation: {search.best_score_:.1%}, test: {search.score(test, test.classes):.1%}")
