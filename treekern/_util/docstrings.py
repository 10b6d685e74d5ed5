"""The parts that many docstrings share, written once."""

from collections.abc import Callable
from inspect import cleandoc
from typing import TypeVar

Documented = TypeVar("Documented", bound=Callable[..., object])

PARAMETERS = {
    "a, b": """a, b : Tree, Forest or str
    The two trees. A string is in brackets, such as ``"{a{b}}"`` or ``"(S (NP it))"``.""",
    "X": """X : iterable of trees
    ``Tree`` or ``Forest`` objects, or bracket strings such as ``"{a{b}}"``. A ``Corpus``
    saves converting them again on each call.""",
    "queries": """queries : iterable of trees
    The trees to look up: ``Tree`` or ``Forest`` objects, bracket strings, or a ``Corpus``.""",
    "distance": """measure : Measure or callable, optional
    The distance: an ``EditDistance``, your own ``Measure``, or a function that takes two
    trees and returns a number. By default, the edit distance in which every edit costs 1.""",
    "measure": """measure : Measure or callable, optional
    A distance or a kernel, built in or your own. A plain function of two trees counts as a
    distance. By default, the edit distance in which every edit costs 1.""",
    "kernel": """kernel : Kernel or callable, optional
    A built-in kernel, your own ``Kernel``, or a symmetric function that takes two trees and
    returns their similarity. By default, ``SubsetTreeKernel()``.""",
    "k": """k : int, default 10
    How many neighbours to find for each query. If there are fewer items, all are returned.""",
    "exclude_self": """exclude_self : bool, default False
    Leave out item ``i`` for query ``i``. Use it when the queries are the items themselves.""",
    "radius": """radius : float, optional
    The greatest distance to keep, 2 by default. With a kernel, or any measure for which greater
    is closer, it must be given, and is the least value to keep. The limit is included, and allows
    a relative 1e-12 for rounding.""",
    "workers": """workers : int, optional
    The number of threads. None or -1 means all the cores that this process may use.
    It never changes the result.""",
    "dtype": """dtype : data-type, optional
    The type of the result: float64 (the default), float32 or an integer type. A narrow one
    such as ``"uint8"`` saves memory. A value that does not fit is an error.""",
    "out": """out : ndarray or path, optional
    Where the result goes. An array must be writeable, C-contiguous and of the result's
    shape; it is filled and returned. A path must end in ``.npy``; the file is written block
    by block, so it may be larger than memory, and comes back as a read-only memory map.
    If the run is interrupted, the same call goes on from where it stopped.""",
    "progress": """progress : bool or callable, default False
    True shows a bar on standard error. A function is called from time to time with the
    number of pairs done and the number of pairs in all.""",
    "resume_key": """resume_key : str, optional
    Matters only when ``out`` is a path and the measure runs your own code, as nothing shows
    whether that code has changed. Pass the same key each time to let an interrupted run
    resume, and change it with the code. Without a key, such a run starts over.""",
    "samples": """X : iterable of trees
    Trees or bracket strings, in a list, a ``Corpus`` or one column of a data frame.""",
    "chunks": """chunks : int, optional
    How many trees go along each side of a block, which is one Dask task. By default it
    follows from the number and the sizes of the trees.""",
    "n_jobs": """n_jobs : int, optional
    The number of threads. None or -1 means all cores, and -2 all but one.""",
    "decay": """decay : float, default 0.4
    Above 0 and at most 1. A fragment's weight is multiplied by it once for each rule (a node
    with its children), so a lower value makes large fragments count for less.""",
    "normalize": """normalize : bool, default False
    Give K(x, y) / sqrt(K(x, x) K(y, y)), so that large trees do not score higher for their
    size alone. The value is 0 where K(x, x) or K(y, y) is 0.""",
    "sentences": """sentences : iterable of Sentence or str
    Parsed sentences, or Japanese texts, which are parsed first.""",
    "authors": """authors : mapping
    Each author's name, with their writing: one running text, or a list of sentences, parsed
    or not. ``ja.read_authors`` gives such a mapping.""",
    "arc probabilities": """probabilities : ArcProbabilities, optional
    How common each kind of arc is. By default, the table that comes with treekern.""",
    "arc encoding": """encoding : {"arcs", "heads"}, default "arcs"
    How a parse becomes a tree. With ``"arcs"`` a head takes its dependents one at a time,
    nearest first, so each rule is one arc. With ``"heads"`` one rule holds them all.""",
    "arcs by": """by : {"count", "score"}, default "count"
    Count each arc as 1, or as the parser's probability that it is right.""",
    "matrix options": """**options
    ``workers`` and ``progress``, as ``treekern.cdist`` takes them.""",
    "file encoding": """encoding : str, optional
    The text encoding, such as ``"cp932"``. Unicode and the Japanese ones are detected.""",
    "ax": """ax : matplotlib.axes.Axes, optional
    Where to draw. By default, on a new figure, which ``ax.figure.savefig`` can save.""",
    "mapping": """mapping : iterable of tuple
    Pairs of nodes, with None for the missing side of a deletion or an insertion.""",
    "return_operations": """return_operations : bool, default False
    Return the edits as well.""",
    "edist trees": """x_nodes, x_adj, y_nodes, y_adj : list
    Each tree's nodes, and for each node the indices of its children. Or pass just two
    arguments, each a pair (nodes, children).""",
    "delta": """delta : callable, optional
    ``delta(x, y)`` is the cost of renaming x to y, ``delta(x, None)`` of deleting x, and
    ``delta(None, y)`` of inserting y. By default every edit costs 1.""",
}

_SHARED = {
    **PARAMETERS,
    "matrix keywords": "\n".join(
        PARAMETERS[name] for name in ("workers", "dtype", "out", "progress", "resume_key")
    ),
    "matrix errors": """ValueError
    If a string is not a tree, the measure gives a value that is not allowed, a fraction
    meets an integer ``dtype``, or ``out`` does not suit the result.
OverflowError
    If a value is too large for ``dtype``.
MemoryError
    If the result, or the table for one pair of very large trees, cannot fit in memory.
OSError
    If the file ``out`` cannot be written, or another run is writing it.""",
    "nearest result": """values : ndarray of float, shape (len(queries), k)
    For each query, the least distances or the greatest kernel values, nearest first.
indices : ndarray of int, shape (len(queries), k)
    The items that have those values. Ties go to the lower index.""",
    "nearest errors": """ValueError
    If ``k`` is below 1, or ``exclude_self`` is set and the numbers of queries and items differ.""",
    "within result": """i, j : ndarray of int
    The two indices of each pair found, sorted by ``i`` and then by ``j``.
values : ndarray of float
    The distance or kernel value of each pair.""",
    "within errors": """ValueError
    If ``radius`` is NaN, or is negative with a built-in measure.""",
    "dask errors": """TypeError
    If an item is not a tree, or a kernel is given where a distance belongs, or the reverse.
ValueError
    If ``chunks`` is below 1, or ``dtype`` is not supported.""",
    "plot errors": """ImportError
    If the ``plot`` extra is not installed.""",
    "file errors": """FormatError
    If a file is malformed, or its encoding cannot be told.
OSError
    If a file cannot be read.""",
    "callback errors": """ValueError
    If a cost is negative or not finite. An infinite rename cost only forbids that rename.""",
    "zss result": """distance : float
    The least total cost.
operations : list of Operation
    Only with ``return_operations``. Each has a ``type``, and its nodes ``arg1`` and ``arg2``.""",
    "edist matrix": f"""dist : callable
    The distance of one pair. ``ted``, ``standard_ted`` and ``uted``, treekern's or edist's, run
    as one parallel matrix. Any other function is called pair by pair, in processes if that pays.
{PARAMETERS["delta"]}
num_jobs : int, default 8
    The number of threads or processes. By default, the threads use all cores.""",
    "alignment": """Alignment
    A list of pairs of node indices, in preorder, that names every node of both trees. -1
    stands for the missing side of a deletion or an insertion.""",
    "edist errors": """ValueError
    If the lists of children make no tree, or a cost is negative or not finite. An infinite
    rename cost only forbids that rename.""",
}


def fill_docstring(target: Documented) -> Documented:
    """Replace each line ``$name`` of a docstring by the shared text. The object stays the same."""
    if target.__doc__:  # python -OO drops docstrings
        lines = cleandoc(target.__doc__).splitlines()
        target.__doc__ = "\n".join(
            _SHARED[line[1:]] if line.startswith("$") else line for line in lines
        )
    return target
