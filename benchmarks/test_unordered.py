import random
from functools import cache, partial

import pytest
from numpy.testing import assert_array_equal
from peers import preorder
from test_edit_matrices import sample
from workloads import corpus

import treekern as tk
from treekern.compat import edist as drop_in

UNORDERED = tk.UnorderedDistance()


@cache
def distances(name):
    return tk.pdist(corpus(name), UNORDERED)


@cache
def sampled_lists(name):
    trees = [preorder(tree)[::2] for tree in corpus(name)]
    return [(*trees[i], *trees[j]) for i, j in zip(*sample(trees)[:2], strict=True)]


def unit_costs(old, new):
    return float(old != new)


@pytest.mark.parametrize("name", ["dependencies", "constituents"])
class TestCorpora:
    def test_pdist(self, timed, name):
        X = corpus(name)
        call = partial(tk.pdist, X, UNORDERED, workers=1)
        timed(f"unordered pdist, {len(X):,} {name}", "treekern", call, plot=True)

    def test_within(self, timed, name):
        X = corpus(name)
        call = partial(tk.within, X, None, 2, UNORDERED, workers=1)
        timed(f"unordered pdist, {len(X):,} {name}", "treekern, within 2", call)

    def test_edist_pdist(self, timed, name):
        uted, X, pairs = pytest.importorskip("edist.uted").uted, corpus(name), sampled_lists(name)
        wanted, scale = distances(name)[sample(X)[2]], len(distances(name)) / len(pairs)

        def run():
            assert_array_equal([uted(*pair) for pair in pairs], wanted)

        timed(f"unordered pdist, {len(X):,} {name}", "edist", run, peer=True, scale=scale)

    @pytest.mark.parametrize("delta", [None, unit_costs])
    @pytest.mark.parametrize("peer", [True, False])
    def test_uted(self, timed, name, peer, delta):
        uted = (pytest.importorskip("edist.uted") if peer else drop_in).uted
        pairs, work = sampled_lists(name), f"unordered pairs, {name}" + ", delta" * bool(delta)
        contender = "edist" if peer else "compat.edist"
        timed(work, contender, lambda: [uted(*pair, delta) for pair in pairs], peer=peer)

    def test_paired(self, timed, name):
        X, Y = (corpus(name)[side] for side in sample(corpus(name))[:2])
        call = partial(tk.paired, X, Y, UNORDERED, workers=1)
        timed(f"unordered pairs, {name}", "paired", call)

    def test_single_calls(self, timed, name):
        pairs = list(zip(*(corpus(name)[side] for side in sample(corpus(name))[:2]), strict=True))

        def run():
            return [tk.distance(a, b, UNORDERED) for a, b in pairs]

        timed(f"unordered pairs, {name}", "distance", run)


@pytest.mark.parametrize("fields", [0, 5, 10, 20])
def test_a_thousand_children(timed, fields):
    rng = random.Random(0)

    def child():
        record = {f"key {k}": rng.randrange(10 ** (1 + k % 4)) for k in range(fields)}
        return record or rng.randrange(1500)

    a, b = (tk.from_json([child() for _ in range(1000)]) for _ in range(2))
    what = f"records of {fields} fields" if fields else "leaves"
    timed("unordered, 1,000 children", what, partial(tk.distance, a, b, UNORDERED), rounds=2)
