"""Memory stays flat when a call is repeated, and one large tree costs what one pair does."""

import ctypes
import gc
import os
import random
import sys

import pytest

import treekern as tk
from tests.generate import edited, random_trees, zigzag
from treekern import ja
from treekern.compat import zss


class MallocInfo(ctypes.Structure):
    _fields_ = [(f"field{k}", ctypes.c_size_t) for k in range(10)]


MALLOC_INFO = getattr(ctypes.CDLL(None), "mallinfo2", None) if sys.platform == "linux" else None
pytestmark = pytest.mark.skipif(MALLOC_INFO is None, reason="asks glibc what is allocated")

TREES = random_trees(0, 200, 5, 20)
X = tk.Corpus(TREES)
MANY = tk.Corpus(random_trees(1, 600, 5, 20, range(100)))
LARGE = zigzag(151, "ab"), zigzag(131, "bc")
SIMILAR = zigzag(2001, "ab"), edited(random.Random(0), zigzag(2001, "ab"), 3)
TABLE = tk.EditDistance(rename=lambda old, new: abs(ord(old) - ord(new)) / 7)
TEXTS = ["犬が猫を追った。", "朝から強い雨が降った。"] * 20

CALLS = {
    "pdist": lambda: tk.pdist(X),
    "cdist": lambda: tk.cdist(X[:50], X, TABLE),
    "paired": lambda: tk.paired(X, X[::-1]),
    "gram": lambda: tk.gram(X, kernel=tk.PartialTreeKernel(normalize=True)),
    "document_gram": lambda: tk.document_gram([X[:9], X[9:30]], normalize=True),
    "nearest": lambda: tk.nearest(X, X, 2),
    "many nearest": lambda: tk.nearest(X, X, 50),
    "nearest by a kernel": lambda: tk.nearest(X, X, 2, tk.SubtreeKernel()),
    "within": lambda: tk.within(MANY, radius=1),
    "many within": lambda: tk.within(X, radius=20),
    "patterns": lambda: tk.within(MANY[:20], MANY, 0, tk.PatternDistance()),
    "a match": lambda: tk.edit_script(*TREES[:2], tk.PatternDistance()),
    "distance": lambda: [tk.distance(*pair) for pair in (TREES[:2], LARGE, SIMILAR)],
    "a callable cost": lambda: tk.distance(*TREES[:2], TABLE),
    "edit_script": lambda: [tk.edit_script(*pair).operations for pair in (TREES[:2], LARGE)],
    "a kernel": lambda: tk.SubsetTreeKernel()(*TREES[:2]),
    "shared_fragments": lambda: tk.shared_fragments(*TREES[:2]),
    "kmedoids": lambda: tk.kmedoids(tk.pdist(X[:40]), 3),
    "converting": lambda: list(tk.Corpus([*TREES, tk.from_json({"a": [1, 2]}), "(a b)"])),
    "parsing": lambda: [tk.parse(text) for text in ("(a,(b,c));", "((..)).", '{"a": 1}')],
    "zss": lambda: zss.simple_distance(zss.Node("a"), zss.Node("b"), return_operations=True),
    "Japanese": lambda: tk.pdist(TEXTS, ja.SentenceDistance.case("D")),
}


def allocated():
    """Bytes from malloc, and Python's own small blocks."""
    # Python's cache of attribute lookups keeps thousands of names alive, and is slow to fill.
    (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
    gc.collect()
    MALLOC_INFO.restype = MallocInfo
    info = MALLOC_INFO()
    return info.field4 + info.field7 + 64 * sys.getallocatedblocks()


@pytest.mark.parametrize("name", CALLS)
def test_repeating_a_call_keeps_nothing(name):
    growth = []
    for _ in range(3):  # a leak shows in every round, and a cache that fills in some
        before = allocated()
        for _ in range(15):
            CALLS[name]()
        growth.append((allocated() - before) / 15)
    assert min(growth) < 200


@pytest.mark.skipif("LD_PRELOAD" in os.environ, reason="a sanitizer holds on to freed memory")
def test_one_large_tree_among_small_ones(python):
    megabytes = python("""
        import resource
        X = tk.Corpus([*random_trees(0, 40, 5, 20), tk.Forest(random_trees(1, 50, 1000, 1000))])
        tk.pdist(X[:40]), tk.distance(X[0], X[40])
        before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        tk.pdist(X, workers=1)
        print((resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024)
    """)
    assert float(megabytes) < 15
