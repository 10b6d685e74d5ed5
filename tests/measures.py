"""Measures of every kind, for the tests that try each route."""

import math

import treekern as tk
from tests.generate import random_trees

WHOLE = {"a": 1, "b": 3, "c": 0}
REAL = {"a": math.pi, "b": math.sqrt(0.1), "c": 1e-3}

SYMMETRIC = {
    "unit": tk.EditDistance(),
    "normalised": tk.EditDistance(normalize=True),
    "16-bit": tk.EditDistance(100, 100, 150),
    "32-bit": tk.EditDistance(10**6, 10**6, 10**6 + 1),
    "past 32 bits": tk.EditDistance(10**12, 10**12, 1),
    "no renames": tk.EditDistance(1, 1, 10**9),
    "free": tk.EditDistance(0, 0, 1, normalize=True),
    "decimal": tk.EditDistance(0.7, 0.7, 0.9),
    "float": tk.EditDistance(math.e, math.e, math.pi),
    "tiny rename": tk.EditDistance(math.e, math.e, math.pi * 1e-11),
    "whole by label": tk.EditDistance(WHOLE.get, WHOLE.get, 2),
    "real table": tk.EditDistance(REAL.get, REAL.get, lambda x, y: abs(REAL[x] - REAL[y])),
    "equal labels cost": tk.EditDistance(rename=lambda x, y: WHOLE[x] + WHOLE[y]),
}
ASYMMETRIC = {
    "per operation": tk.EditDistance(1, 3, 2),
    "real by label": tk.EditDistance(REAL.get, WHOLE.get, 0.3, normalize=True),
    "whole table": tk.EditDistance(rename=lambda x, y: WHOLE[x] * (x != y)),
    "real table, one way": tk.EditDistance(rename=lambda x, y: REAL[x] * (x < y)),
}
MEASURES = SYMMETRIC | ASYMMETRIC

FITTED = tk.RuleProbabilities.fit(random_trees(0, 30, 2, 8, "ab"))
KERNELS = {
    "sst": tk.SubsetTreeKernel(0.7),
    "sst with leaves": tk.SubsetTreeKernel(leaves=True),
    "st": tk.SubtreeKernel(0.6),
    "ptk": tk.PartialTreeKernel(0.7, 0.5),
    "ptk, terminal factor": tk.PartialTreeKernel(terminal_factor=5),
    "information": tk.InformationKernel(FITTED, 0.7),
    "information, st": tk.InformationKernel(FITTED, fragments="subtree"),
    "printed": tk.InformationKernel(FITTED, recursion="printed"),
    "node weights": tk.InformationKernel(None),
    "node weights, st": tk.InformationKernel(None, 0.9, fragments="subtree"),
    "node weights, printed": tk.InformationKernel(None, recursion="printed"),
}
