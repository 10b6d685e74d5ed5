"""A collection of trees as flat arrays with interned labels."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from ._util.arrays import Int32s, Int64s
from ._util.gaps import Gaps
from ._util.public import public
from .tree.brackets import add_items
from .tree.builder import Builder
from .tree.flat import Flat, join
from .tree.items import Items
from .tree.stack import item_at
from .tree.trees import Forest, Item, Tree, TreeLike, advice, as_item

_PICKLE_VERSION = 2  # version 1 had no names


@public()
class Corpus(Sequence[Tree | Forest]):
    """A compact, immutable sequence of trees and forests. Build it once to use it many times.

    An integer index gives a tree. A slice, a list of indices or a mask gives another ``Corpus``,
    and so does ``X + Y``.

    Parameters
    ----------
    trees : iterable of Tree, Forest or str, optional
        The items. A string is read as curly or Penn brackets.
    classes : iterable, optional
        Each item's class.
    names : iterable of str or None, optional
        Each item's name.

    Raises
    ------
    TypeError
        If ``trees`` is a single tree or has no order, or an item is no tree.
    ValueError
        If an item is malformed or has over 10,000,000 nodes, or the lengths differ.

    Examples
    --------
    >>> X = tk.Corpus(["{a{b}}", "(a c)", tk.Tree("d")])
    >>> X
    <Corpus of 3 items, 5 nodes, 4 labels>
    >>> print(X[1])
    {a{c}}
    >>> len(X[X.sizes > 1] + X)
    5
    """

    __slots__ = ("_classes", "_flat", "_gaps", "_items", "_names")
    _flat: Flat
    _items: Items | None  # the arrays as compiled code reads them; None until a tree is asked for
    _classes: tuple[Any, ...] | None
    _names: tuple[str | None, ...] | None
    _gaps: Gaps | None  # the blank lines of the file that it was read from

    def __init__(
        self,
        trees: Iterable[TreeLike] = (),
        classes: Iterable[Any] | None = None,
        names: Iterable[str | None] | None = None,
    ) -> None:
        if isinstance(trees, Corpus):
            classes = trees._classes if classes is None else classes
            self._set(trees._flat, classes, trees._names if names is None else names)
            self._gaps = trees._gaps
            return
        require_collection(trees)
        builder = Builder()
        add_items(builder, trees, as_item)
        self._set(Flat(*builder.finish()), classes, names)

    @classmethod
    def _from_flat(
        cls,
        flat: Flat,
        classes: Iterable[Any] | None = None,
        names: Iterable[str | None] | None = None,
    ) -> Corpus:
        corpus = cls.__new__(cls)
        corpus._set(flat, classes, names)
        return corpus

    def _set(
        self, flat: Flat, classes: Iterable[Any] | None, names: Iterable[str | None] | None
    ) -> None:
        self._flat, self._items, self._gaps = flat, None, None
        self._classes = None if classes is None else tuple(classes)
        self._names = None if names is None else tuple(names)
        for kind, given in (("classes", self._classes), ("names", self._names)):
            if given is not None and len(given) != len(self):
                raise ValueError(f"got {len(given)} {kind} for {len(self)} trees")

    @property
    def classes(self) -> list[Any] | None:
        """Each item's class, such as a ``class<TAB>tree`` file gives.

        Returns
        -------
        list or None

        Examples
        --------
        >>> tk.Corpus(["{a}", "{b}"], classes=["yes", "no"])[::-1].classes
        ['no', 'yes']
        """
        return None if self._classes is None else list(self._classes)

    @property
    def names(self) -> list[str | None] | None:
        """Each item's name, where its file gives one. Names play no part in any comparison.

        Returns
        -------
        list of str or None, or None
            None if no names were given.

        Examples
        --------
        >>> tk.Corpus(["{a}", "{b}"], names=["first", None]).names
        ['first', None]
        """
        return None if self._names is None else list(self._names)

    @property
    def vocabulary(self) -> tuple[Any, ...]:
        """The distinct labels.

        Returns
        -------
        tuple
            In the order of their ids in ``arrays``.

        Examples
        --------
        >>> sorted(tk.Corpus(["{a{b}}", "{b{c}}"]).vocabulary)
        ['a', 'b', 'c']
        """
        return tuple(self._flat.vocabulary)

    @property
    def sizes(self) -> Int64s:
        """Each item's number of nodes.

        Returns
        -------
        ndarray of int64

        Examples
        --------
        >>> tk.Corpus(["{a{b}}", "{c}"]).sizes.tolist()
        [2, 1]
        """
        return np.diff(self._flat.offsets)

    @property
    def arrays(self) -> tuple[Int32s, Int32s, Int64s]:
        """The items' nodes in postorder, as the read-only arrays that ``cython_api`` takes.

        Returns
        -------
        labels : ndarray of int32
            For each node, an index into ``vocabulary``.
        sizes : ndarray of int32
            For each node, the number of nodes in its subtree.
        offsets : ndarray of int64
            Each item's first node, and then the number of all nodes.

        Examples
        --------
        >>> X = tk.Corpus(["{a{b}}", "{c}"])
        >>> labels, sizes, offsets = X.arrays
        >>> [X.vocabulary[label] for label in labels], sizes.tolist(), offsets.tolist()
        (['b', 'a', 'c'], [1, 2, 1], [0, 2, 3])
        """
        views = self._flat.labels.view(), self._flat.sizes.view(), self._flat.offsets.view()
        for view in views:
            view.flags.writeable = False
        return views

    def __len__(self) -> int:
        return len(self._flat.offsets) - 1

    def __iter__(self) -> Iterator[Tree | Forest]:
        return map(partial(item_at, Tree, Forest, self._compiled()), range(len(self)))

    @overload
    def __getitem__(self, index: int | np.integer[Any]) -> Tree | Forest: ...
    @overload
    def __getitem__(self, index: slice | Sequence[int] | NDArray[Any]) -> Corpus: ...
    def __getitem__(self, index: Any) -> Tree | Forest | Corpus:
        if type(index) is int or (hasattr(index, "__index__") and np.ndim(index) == 0):
            return item_at(Tree, Forest, self._compiled(), operator.index(index))
        items = np.arange(len(self), dtype=np.int64)[index]
        if items.ndim != 1:
            raise IndexError("a corpus has one dimension")
        classes, names = (
            given and [given[item] for item in items.tolist()]
            for given in (self._classes, self._names)
        )
        return Corpus._from_flat(self._flat.take(items), classes, names)

    def _compiled(self) -> Items:
        if self._items is None:
            self._items = Items(self._flat)
        return self._items

    def __add__(self, other: Corpus) -> Corpus:
        if not isinstance(other, Corpus):
            return NotImplemented
        parts = self, other
        classes = _concatenated([(part._classes, len(part)) for part in parts])
        names = _concatenated([(part._names, len(part)) for part in parts])
        return Corpus._from_flat(join([self._flat, other._flat]), classes, names)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Corpus):
            return NotImplemented
        if len(self) != len(other) or self._classes != other._classes:
            return False
        return all(map(operator.eq, self, other))

    def __repr__(self) -> str:
        nodes, labels = len(self._flat.labels), len(self.vocabulary)
        return f"<Corpus of {len(self):,} items, {nodes:,} nodes, {labels:,} labels>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Corpus._restore, (_PICKLE_VERSION, *self._flat, self._classes, self._names)

    @classmethod
    def _restore(cls, version: int, *state: Any) -> Corpus:
        if version == 1:
            state = (*state, None)
        elif version != _PICKLE_VERSION:
            raise ValueError(
                f"this Corpus was pickled in format {version}; upgrade treekern to read it"
            )
        vocabulary, labels, sizes, offsets, weights, classes, names = state
        flat = Flat(
            tuple(vocabulary),
            np.array(labels, np.int32),
            np.array(sizes, np.int32),
            np.array(offsets, np.int64),
            None if weights is None else np.array(weights, np.float64),
        )
        if not _is_sound(flat):
            raise ValueError("this pickled Corpus is damaged: its arrays do not describe trees")
        return cls._from_flat(flat, classes, names)


_unpickle = Corpus._restore  # the name in the pickles of 0.1.0


def _concatenated(parts: list[tuple[tuple[Any, ...] | None, int]]) -> list[Any] | None:
    """The items of a part that has no such values get None."""
    if all(values is None for values, _ in parts):
        return None
    return [value for values, length in parts for value in values or [None] * length]


def relabelled(corpus: Corpus, change: Callable[[Hashable], Hashable]) -> Corpus:
    """The same shapes. ``change`` is asked once about each label."""
    ids: dict[Hashable, int] = {}
    flat = corpus._flat
    new = np.array([ids.setdefault(change(old), len(ids)) for old in flat.vocabulary], np.int32)
    return Corpus._from_flat(flat._replace(vocabulary=tuple(ids), labels=new[flat.labels]))


def require_collection(value: object) -> None:
    """Refuse what iterates, or looks as if it might, but is no ordered collection of trees."""
    if isinstance(value, str | bytes | Item):
        raise TypeError(
            f"expected a collection of trees, not one {type(value).__name__}; "
            "put a single tree in a list, and load a file with treekern.read"
        )
    if isinstance(value, Mapping):
        raise TypeError(f"expected a list of trees, not a {type(value).__name__}; {advice(value)}")
    refuse_data_frame(value)
    if isinstance(value, set | frozenset):
        raise TypeError(f"expected a list of trees, not a {type(value).__name__}")


def refuse_data_frame(value: object) -> None:
    """Iterating over one gives its columns, not its rows."""
    if hasattr(value, "columns"):
        raise TypeError(f"expected one column, not a whole {type(value).__name__}")


def _is_sound(flat: Flat) -> bool:
    nodes = (flat.labels.size,)
    return bool(
        flat.labels.shape == flat.sizes.shape == nodes
        and (flat.weights is None or flat.weights.shape == nodes)
        and (flat.weights is None or not ((flat.weights < 0) | np.isinf(flat.weights)).any())
        and ((flat.labels >= 0) & (flat.labels < len(flat.vocabulary))).all()
        and flat.offsets.ndim == 1
        and flat.offsets[:1].tolist() == [0]
        and flat.offsets[-1] == flat.labels.size
        and (flat.offsets[:-1] <= flat.offsets[1:]).all()
        and Items(flat).are_forests()
    )
