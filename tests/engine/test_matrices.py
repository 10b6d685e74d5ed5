"""The keywords that all the matrix functions share."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import treekern as tk
from tests.generate import chain, random_trees

X = tk.Corpus(random_trees(0, 12, 1, 9))
COUNTS = tk.SubtreeKernel(decay=1)
CALLS = {
    "pdist": lambda **options: tk.pdist(X, **options),
    "square": lambda **options: tk.cdist(X, X, **options),
    "rectangle": lambda **options: tk.cdist(X[:3], X, **options),
    "paired": lambda **options: tk.paired(X, X[::-1], **options),
    "gram": lambda **options: tk.gram(X, kernel=COUNTS, **options),
    "documents": lambda **options: tk.document_gram([X[:1], X[5:6]], kernel=COUNTS, **options),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_dtype_and_out(call, workers):
    wanted = call()
    assert wanted.dtype == np.float64
    for dtype in ("float32", "uint8", "int8", "int16", "uint32", "int64"):
        found = call(dtype=dtype, workers=workers)
        assert found.dtype == dtype
        assert_array_equal(found, wanted)
        out = np.full(wanted.shape, 99, dtype)
        assert call(out=out, workers=workers) is out
        assert_array_equal(out, wanted)


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_progress_ends_at_the_total(call, workers, capsys):
    reports = []
    call(progress=lambda done, total: reports.append((done, total)), workers=workers)
    assert reports[-1][0] == reports[-1][1] > 0
    assert capsys.readouterr().err == ""
    call(progress=True)
    assert "100%" in capsys.readouterr().err


@pytest.mark.parametrize(("dtype", "most"), [("int8", 127), ("uint8", 255), ("int16", 32767)])
def test_the_largest_value_of_a_dtype(dtype, most, workers):
    assert tk.pdist([tk.Forest(), chain(most)], dtype=dtype)[0] == most
    with pytest.raises(OverflowError, match=f"{most + 1} does not fit {dtype}"):
        tk.pdist([*X, tk.Forest(), chain(most + 1)], dtype=dtype, workers=workers)


@pytest.mark.parametrize(
    ("dtype", "cost"), [("int64", 2**63), ("uint64", 2**64), ("float32", 1e39)]
)
def test_values_past_the_wide_dtypes(dtype, cost):
    with pytest.raises(OverflowError, match=dtype):
        tk.cdist(["{a}"], [tk.Forest()], tk.EditDistance(delete=cost), dtype=dtype)


def test_a_fraction_does_not_fit_an_integer():
    with pytest.raises(ValueError, match=r"0\.5 does not fit int32"):
        tk.pdist(["{a}", "{b}"], tk.EditDistance(rename=0.5), dtype=np.int32)


@pytest.mark.parametrize(
    "options",
    [
        {"out": np.empty((12, 11))},
        {"out": np.empty((12, 24))[:, ::2]},
        {"out": np.empty((12, 12), order="F")},
        {"out": np.frombuffer(bytes(8 * 144)).reshape(12, 12)},
        {"out": np.frombuffer(bytearray(8 * 144 + 1), offset=1).reshape(12, 12)},
        {"out": np.empty((12, 12), ">f8")},
        {"out": np.empty((12, 12)), "dtype": "float32"},
        {"dtype": complex},
        {"dtype": "float16"},
        {"workers": 0},
    ],
)
def test_bad_options(options):
    with pytest.raises(ValueError, match=r"out|dtype|workers"):
        tk.cdist(X, X, **options)


def test_a_measure_in_the_wrong_place():
    with pytest.raises(TypeError, match="gram"):
        tk.pdist(X, COUNTS)
    with pytest.raises(TypeError, match="cdist"):
        tk.gram(X, kernel=tk.EditDistance())
    with pytest.raises(TypeError, match="kernel="):
        tk.gram(X, COUNTS)


def test_paired_needs_equal_lengths():
    with pytest.raises(ValueError, match="12 and 3"):
        tk.paired(X, X[:3])


def test_a_generator_given_twice_is_read_once():
    trees = iter(X)
    assert tk.cdist(trees, trees).shape == (12, 12)


def test_a_matrix_larger_than_memory_is_refused():
    many = tk.Corpus(["{a}"])[np.zeros(3_000_000, int)]
    with pytest.raises(MemoryError, match="72,000,000,000,000 bytes"):
        tk.cdist(many, many)
