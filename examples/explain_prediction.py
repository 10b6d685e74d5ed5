"""Trains a linear SVM on fragments, and shows which of them decided one prediction.

Usage: python examples/explain_prediction.py TRAIN.tsv TREE, with lines of `class<TAB>(tree)`. Try
examples/questions.tsv "(SBARQ (WHNP (WP Who)) (SQ (VP (VBD found) (NP (DT the) (NN station)))))"
"""

import sys

import numpy as np
from sklearn.svm import LinearSVC

import treekern as tk
from treekern.sklearn import FragmentVectorizer

SHOWN = 8

if len(sys.argv) != 3:
    sys.exit(__doc__)
train, vectorizer = tk.read(sys.argv[1]), FragmentVectorizer()
svm = LinearSVC(random_state=0).fit(vectorizer.fit_transform(train), train.classes)
weights, biases = svm.coef_, svm.intercept_
if len(svm.classes_) == 2:  # scikit-learn then keeps one row: the second class against the first
    weights, biases = np.vstack([0 * weights, weights]), np.append(0, biases)

row = vectorizer.transform([sys.argv[2]])
scores = (row @ weights.T)[0] + biases
second, best = np.argsort(scores)[-2:]
# The model is linear, so the winner's lead is a sum with one term for each fragment.
terms = row.data * (weights[best] - weights[second])[row.indices]
names = vectorizer.get_feature_names_out()[row.indices]
order = np.argsort(-abs(terms), kind="stable")

print(f"{svm.classes_[best]} leads {svm.classes_[second]} by {scores[best] - scores[second]:.3f}")
for k in order[:SHOWN]:
    print(f"{terms[k]:+.3f}  {names[k]}")
print(f"{terms[order[SHOWN:]].sum():+.3f}  {len(order[SHOWN:])} other fragments")
print(f"{biases[best] - biases[second]:+.3f}  the bias")
