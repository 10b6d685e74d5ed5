import math
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import treekern as tk
from tests.generate import items, random_trees
from tests.measures import KERNELS
from tests.oracles import kernel_value

DECOMPOSED = [name for name in KERNELS if "printed" not in name]
WEIGHTED = items("ab", 8, weights=[0, 0.5, 3])


@pytest.mark.parametrize("name", DECOMPOSED)
@given(WEIGHTED, WEIGHTED, st.booleans())
def test_fragments_sum_to_the_kernel(name, a, b, normalize):
    kernel = replace(KERNELS[name], normalize=normalize)
    found = tk.shared_fragments(a, b, kernel, top=None)
    values = [fragment.contribution for fragment in found]
    assert math.fsum(values) == pytest.approx(kernel_value(kernel, a, b), rel=1e-12)
    assert values == pytest.approx(sorted(values, reverse=True), rel=1e-9)
    assert len({fragment.tree for fragment in found}) == len(found)
    assert tk.shared_fragments(a, b, kernel, top=2) == found[:2]


def test_worked_fragments():
    found = tk.shared_fragments("(S (A a) (A a))", "(S (A a) (A b))", tk.SubsetTreeKernel(0.5))
    assert [(str(f.tree), f.contribution, f.counts) for f in found] == [
        ("{A{a}}", 1, (2, 1)),
        ("{S{A}{A}}", 0.5, (1, 1)),
        ("{S{A{a}}{A}}", 0.25, (1, 1)),
    ]


@pytest.mark.parametrize("decay", [0.4, 1])
@pytest.mark.parametrize("kind", [tk.SubsetTreeKernel, tk.PartialTreeKernel, tk.InformationKernel])
def test_the_best_of_astronomically_many_fragments(kind, decay):
    (tree,) = random_trees(3, 1, 200, 200, "abcdefghijklmnopqrst")
    table = [tk.RuleProbabilities.fit([tree])] if kind is tk.InformationKernel else []
    assert len(tk.shared_fragments(tree, tree, kind(*table, decay=decay))) == 10


def test_kernels_without_fragments():
    for kernel in (KERNELS["printed"], tk.PartialTreeKernel(similarity=lambda a, b: 1)):
        with pytest.raises(ValueError, match="fragments"):
            tk.shared_fragments("{a}", "{a}", kernel)


def test_a_search_for_fragments_that_would_not_end_is_refused(monkeypatch):
    monkeypatch.setattr("treekern.kernels.fragments.partial._MOST_PLACES", 0)
    (tree,) = random_trees(3, 1, 100, 100, "ab")
    with pytest.raises(ValueError, match="smaller decay"):
        tk.shared_fragments(tree, tree, tk.PartialTreeKernel(1, 1))
