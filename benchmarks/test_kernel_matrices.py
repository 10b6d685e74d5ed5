from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from peers import KernelBaseline
from workloads import corpus

import treekern as tk

# name: (the baseline that it is set against, the kernel)
KERNELS = {
    "SST": ("sst", lambda X: tk.SubsetTreeKernel()),
    "ST": ("sst", lambda X: tk.SubtreeKernel()),
    "information": ("sst", lambda X: tk.InformationKernel(tk.RuleProbabilities.fit(X))),
    "PTK": ("ptk", lambda X: tk.PartialTreeKernel()),
}


def work(family):
    return f"gram, {len(corpus('questions')):,} questions, beside {family.upper()}"


@pytest.mark.parametrize("family", ["sst", "ptk"])
def test_baseline(timed, family, tmp_path):
    X = corpus("questions")
    baseline = KernelBaseline(tmp_path, X)
    ours = np.triu(tk.gram(X, kernel=KERNELS[family.upper()][1](X))).sum()

    def run():
        total, seconds = baseline.run(family)
        assert total == pytest.approx(ours, rel=1e-8)
        return seconds

    timed(work(family), "one pair at a time", run, peer=True, own_clock=True)


@pytest.mark.parametrize("name", KERNELS)
def test_treekern(timed, name):
    X = corpus("questions")
    family, kernel = KERNELS[name][0], KERNELS[name][1](X)
    assert tk.gram(X, kernel=kernel)[0] == pytest.approx(tk.paired(X[[0] * len(X)], X, kernel))
    call = partial(tk.gram, X, kernel=kernel, workers=1)
    timed(work(family), f"treekern {name}", call, rounds=5, plot=name in ("SST", "PTK"))


@pytest.mark.parametrize("workers", [1, 2])
def test_threads(timed, workers):
    call = partial(tk.gram, corpus("questions"), kernel=tk.PartialTreeKernel())
    assert_array_equal(call(workers=workers), call())
    call = partial(call, workers=workers)
    timed("threads: PTK gram", f"{workers} threads", call, peer=workers == 1, rounds=5)


def test_the_limit(timed):
    n = len(corpus("questions"))
    timed(work("sst"), "allocating and filling the output", partial(np.full, (n, n), 1.0), rounds=5)
