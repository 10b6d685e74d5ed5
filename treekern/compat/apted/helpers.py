from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ... import Tree as NativeTree
from ... import parse
from ._brackets import read_plain, write


class Tree:
    """The simple tree of the ``apted`` package.

    Parameters
    ----------
    name : object
        The root's label.
    *children : Tree
        Its children, in order.

    Examples
    --------
    >>> from treekern.compat.apted.helpers import Tree
    >>> Tree("a", Tree("b")).bracket()
    '{a{b}}'
    >>> Tree.from_text("{a{b}{c}}").children
    [{b}, {c}]
    """

    def __init__(self, name: Any, *children: Any) -> None:
        self.name = name
        self.children = list(children)

    def bracket(self) -> str:
        """Write the tree in curly brackets.

        Returns
        -------
        str
            Such as ``{a{b}{c}}``.
        """
        return write(self)

    def __repr__(self) -> str:
        return self.bracket()

    @classmethod
    def from_text(cls, text: str) -> Tree:
        """Read a tree in curly brackets.

        Parameters
        ----------
        text : str
            Such as ``{a{b}{c}}``. As in apted, a backslash escapes nothing.

        Returns
        -------
        Tree
            The root.

        Raises
        ------
        ValueError
            If the text is not exactly one tree.
        """
        if (plain := read_plain(text, cls)) is not None:
            return plain
        # The library's reader takes white space between trees, and explains what is wrong.
        curly = text.lstrip().startswith("{")
        parsed = parse(text.replace("\\", "\\\\"), "curly") if curly else None
        if not isinstance(parsed, NativeTree):
            raise ValueError(f"expected one tree in curly brackets, not {text[:40]!r}")
        built: list[Tree] = []
        for node in parsed.postorder():
            first = len(built) - len(node.children)
            built[first:] = [cls(node.label, *built[first:])]
        return built[0]


@dataclass(order=True, repr=False, unsafe_hash=True)
class ChainedValue:
    """A distance with the mapping that gives it, from a ``meta_chained_config``.

    Attributes
    ----------
    value : number
        The distance.
    chain : list of tuple
        The mapping, as ``APTED.compute_edit_mapping`` gives it.

    Examples
    --------
    >>> from treekern.compat.apted import APTED, Config, meta_chained_config
    >>> from treekern.compat.apted.helpers import Tree
    >>> found = APTED(Tree("a"), Tree("b"), meta_chained_config(Config)()).compute_edit_distance()
    >>> found.value, found.chain
    (1, [({a}, {b})])
    """

    value: Any = 0
    chain: list[tuple[Any, Any]] = field(default_factory=list, compare=False)

    def __add__(self, other: ChainedValue) -> ChainedValue:
        return ChainedValue(self.value + other.value, self.chain + other.chain)

    def __bool__(self) -> bool:
        return bool(self.value)

    def __int__(self) -> int:
        return int(self.value)

    def __repr__(self) -> str:
        return repr(self.value)
