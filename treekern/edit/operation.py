"""One edit of a script, and its description in words."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from typing import Any, Literal

from .._util.public import public


@public()
@dataclass(frozen=True)
class Operation:
    """One edit of an ``EditScript``, which turns tree A into tree B.

    Nodes are numbered from 0 in preorder (a parent before its children), or for Japanese
    sentences by their chunk. Printing an operation describes it in words.

    Attributes
    ----------
    kind : {"rename", "delete", "insert"}
        What is done.
    cost : float
        What it costs.
    source, target : int or None
        The node of A and the node of B. An insert has no source, and a delete no target.
    old, new : object
        The labels before and after, or None where there is no such node.
    weight : float or None
        The weight of the node of B.
    parent : int
        For an insert: the node of B that it goes under, or -1 for the top.
    position : int
        For an insert: its place among that parent's children, from 0, in the tree that
        ``EditScript.apply`` gives.
    adopts : int
        For an insert: how many children, from that place on, move under the new node.
    source_origin, target_origin : object or None
        The ``origin`` of the node of A and of the node of B, where the trees have origins.
    source_line, target_line : int or None
        The lines of the source, from 1, on which those start. Origins and lines play no part in
        equality, and a pickle leaves them behind.

    Examples
    --------
    >>> (operation,) = tk.edit_script("{a{b}}", "{a{c}}").operations
    >>> operation.kind, operation.source, operation.old, operation.new
    ('rename', 1, 'b', 'c')
    """

    kind: Literal["rename", "delete", "insert"]
    cost: float
    source: int | None = None
    target: int | None = None
    old: Any = None  # the labels
    new: Any = None
    weight: float | None = None  # of the new node
    parent: int = -1
    position: int = 0
    adopts: int = 0
    # Only a script fills these in, so an operation without origins spends no time on them.
    source_origin: Any = field(default=None, init=False, repr=False, compare=False)
    target_origin: Any = field(default=None, init=False, repr=False, compare=False)
    source_line: int | None = field(default=None, init=False, repr=False, compare=False)
    target_line: int | None = field(default=None, init=False, repr=False, compare=False)

    def __getstate__(self) -> dict[str, Any]:
        return {entry.name: getattr(self, entry.name) for entry in fields(self) if entry.init}

    def __str__(self) -> str:
        new = repr(self.new)
        if self.target_line is not None:
            new += f" (line {self.target_line} of B)"
        if self.kind != "insert":
            old = f"node {self.source}" if self.source_line is None else f"line {self.source_line}"
            change = f" to {new}" if self.kind == "rename" else ""
            return f"{self.kind} {self.old!r} ({old} of A){change}"
        if self.target_line is not None:
            return f"insert {new}"
        where = "at the top" if self.parent < 0 else f"under node {self.parent} of B"
        over = f", over {self.adopts} of the nodes there" if self.adopts else ""
        return f"insert {new} {where}, at position {self.position}{over}"
