"""TEDS, the tree-edit-distance-based similarity of two tables (Zhong and others 2020)."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

from .._util.extras import require
from ..backend import StringLabels
from .chat import after_reasoning, fences
from .metric import Metric, Parsed, Unusable, check_flag, require_text
from .walks import walk_table

_TABLE_TAG = re.compile(r"<table\b", re.IGNORECASE)
_DOCUMENT = re.compile(r"\s*<(?:html|!doctype|body)\b", re.IGNORECASE)
# Prose that only mentions the tag puts it in backticks, or goes on with words.
_TABLE_START = re.compile(r"<(?<!`<)table\b[^<>]*>\s*<", re.IGNORECASE)
_ROW_OR_CELL = re.compile(r"<t[rdh]\b", re.IGNORECASE)
_LINE_BREAK = re.compile(r"\r\n?|\n")


class Variant(NamedTuple):
    """How one program's TEDS differs from the others'."""

    cell_tags: tuple[str, ...]
    dropped: tuple[str, ...] = ()  # taken out of the text before it is parsed
    whole_input: bool = False  # what surrounds the table is compared too
    digits: int | None = None
    lowest: float = -float("inf")
    spare_tags: float = float("inf")  # in predicted cells, beyond the true n; with more, none count
    skips_chat: bool = False  # a <table> in reasoning or prose is not the answer


VARIANTS = {
    None: Variant(cell_tags=("td", "th"), lowest=0.0, spare_tags=100, skips_chat=True),
    "pubtabnet": Variant(cell_tags=("td",)),
    "paddleocr": Variant(cell_tags=("td",)),
    "docling-eval": Variant(
        cell_tags=("td", "th"),
        dropped=("<i>", "</i>", "<b>", "</b>", "<u>", "</u>"),
        whole_input=True,
        digits=3,
    ),
}


class TableLabel(NamedTuple):
    """An element of a table. Every cell has the tag ``td``, and only a cell has content."""

    tag: str
    colspan: int = 1
    rowspan: int = 1
    pieces: tuple[str, ...] = ()  # runs of text, with a tag between each two

    @classmethod
    def of(cls, kind: str | tuple[int, int], content: str | tuple[str, ...]) -> TableLabel:
        if isinstance(kind, str):
            return cls(kind)
        return cls("td", *kind, (content,) if isinstance(content, str) else content)

    @property
    def text(self) -> str:
        """The content, with any inner tags written out. It is not escaped as HTML."""
        return "".join(self.pieces)

    def __repr__(self) -> str:
        spans = ("colspan", self.colspan), ("rowspan", self.rowspan)
        attributes = "".join(f" {name}={span}" for name, span in spans if span != 1)
        return f"<{self.tag}{attributes}>{self.text}"


class Teds(Metric):
    """See ``metrics.teds``. The tags in ``ignore_nodes`` are dropped, and their content stays."""

    def __init__(
        self,
        structure_only: bool = False,
        variant: str | None = None,
        ignore_nodes: Iterable[str] = (),
    ) -> None:
        check_flag("structure_only", structure_only)
        if variant not in VARIANTS:
            raise ValueError(f"variant must be one of {list(VARIANTS)}, not {variant!r}")
        self.structure_only, self.variant = structure_only, variant
        self.ignore_nodes, self._rules = tuple(ignore_nodes), VARIANTS[variant]
        self._strings = None if structure_only else StringLabels(relative=True)
        _html_parser()  # a missing extra is reported before any work

    def _read(self, item: Any) -> Parsed:
        root = self._root(self._as_html(require_text(item)))
        if root is None:
            raise Unusable("unparsable", "it holds no HTML or Markdown table")
        if self.ignore_nodes:
            _etree().strip_tags(root, *self.ignore_nodes)
        try:
            return Parsed(*walk_table(root, self._rules.cell_tags, self.structure_only))
        except ValueError as error:
            raise Unusable("unparsable", str(error)) from None

    def _as_html(self, text: str) -> str:
        """Text without an HTML table is read as Markdown, and cut down to its first table."""
        if _TABLE_TAG.search(text) and (not self._rules.skips_chat or _DOCUMENT.match(text)):
            return text
        text = after_reasoning(text)
        if start := _TABLE_START.search(text):
            mentioned = _TABLE_TAG.search(text, 0, start.start())
            return text[start.start() :] if mentioned else text
        for source in text, *(fence.content for fence in fences(text)):
            if html := _markdown_table(source):
                return html
        return text if _ROW_OR_CELL.search(text) else ""

    def _root(self, html: str) -> Any:
        """The element that is compared, or None if there is no table."""
        for tag in self._rules.dropped:
            html = html.replace(tag, "")
        parser, source = _html_parser(), html.encode(errors="replace")
        document = _etree().fromstring(source, parser) if source else None
        if document is None:
            return None
        table = _first_table(document)
        if table is not None and self._rules.whole_input:
            return require("lxml.html", "teds").fromstring(source, parser=_html_parser(True))
        return table

    def _value(self, distance: float, predicted: Parsed, true: Parsed) -> float:
        # Tags in cells add to n, but all together cost at most 1. A flood of them must not pay.
        nodes = len(predicted.sizes) - 1  # below the table
        flooded = predicted.extent - nodes > true.extent + self._rules.spare_tags
        n = max(nodes if flooded else predicted.extent, true.extent, 1)
        value = max(1 - distance / n, self._rules.lowest)
        return value if self._rules.digits is None else round(value, self._rules.digits)

    def _readable(self, label: Any) -> TableLabel:
        return TableLabel.of(*label)


def _markdown_table(source: str) -> str:
    """The first one as HTML, or else nothing."""
    if "|" not in source:
        return ""
    markdown = _markdown()
    tokens = markdown.parse(source)
    kinds = [token.type for token in tokens]
    if "table_open" not in kinds:
        return ""
    table = tokens[kinds.index("table_open") : kinds.index("table_close") + 1]
    first, end = table[0].map
    lines = _LINE_BREAK.split(source)[:end]
    # Markdown makes a row of each line up to a blank one, even of a sign-off.
    while len(lines) > first + 2 and "|" not in lines[-1]:
        lines.pop()
    if len(lines) < end:
        return _markdown_table("\n".join(lines))
    html: str = markdown.renderer.render(table, markdown.options, {})
    return html.rstrip()


def _first_table(document: Any) -> Any:
    """A table directly in the body comes before one that lies deeper."""
    for body in document.iterchildren("body"):
        for table in body.iterchildren("table"):
            return table
    return next(document.iter("table"), None)


@cache
def _etree() -> Any:
    return require("lxml.etree", "teds")


@cache
def _html_parser(html_elements: bool = False) -> Any:
    """``lxml.html`` needs its own class of elements, which is slower. A parser has a lock."""
    module = require("lxml.html", "teds") if html_elements else _etree()
    return module.HTMLParser(
        huge_tree=True,  # else text past 10 MB is dropped without a word
        remove_comments=True,
        remove_pis=True,
        encoding="utf-8",
        default_doctype=False,
        collect_ids=False,
    )


@cache
def _markdown() -> Any:
    return require("markdown_it", "teds").MarkdownIt().enable(["table", "strikethrough"])
