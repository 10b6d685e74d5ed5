"""Reads a command's arguments as its --format, --label, --scheme and --encoding say."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import Any

from .. import Forest, Tree
from ..backend import Format, FormatError, Source, check_options, from_file, from_string


@dataclass(frozen=True)
class Reader:
    settings: dict[str, Any]

    def options(self) -> dict[str, Any]:
        """Those that go to a format's reader."""
        options = {k: v for k, v in self.settings.items() if k not in ("format", "encoding")}
        if "label" in options:
            options["label"] = [name.strip() for name in options["label"].split(",")]
        return options

    def file(self, path: str, expect_prose: bool = False) -> Source:
        format, encoding = self.settings.get("format"), self.settings.get("encoding")
        return from_file(path, format, encoding, expect_prose=expect_prose)

    def inline(self, argument: str, beside_a_file: bool) -> Source:
        """Beside a file, --format may be meant for the file alone."""
        source = from_string(argument, self.settings.get("format"))
        if beside_a_file and not source.guessed:
            try:
                self.tree(source)
            except FormatError:
                return from_string(argument)
        return source

    def tree(self, source: Source) -> Tree | Forest:
        return source.one_item(**applicable(self.options(), source))

    def single_trees(self, *arguments: str) -> tuple[list[Tree | Forest], list[Format]]:
        """Each argument is a tree, or a file that holds one. Their formats come too."""
        files = {a: self.file(a) for a in dict.fromkeys(arguments) if not _is_inline(a)}
        if "encoding" in self.settings and not files:
            raise ValueError("--encoding applies only to a file")
        sources = {a: files.get(a) or self.inline(a, bool(files)) for a in arguments}
        check_options(self.options(), list(sources.values()), "--")
        trees = [
            self._only_tree(files[a]) if a in files else self.tree(sources[a]) for a in arguments
        ]
        return trees, [source.format for source in sources.values()]

    def _only_tree(self, source: Source) -> Tree | Forest:
        corpus = source.trees(**applicable(self.options(), source))
        if len(corpus) != 1:
            many = f"{source.text.name} holds {len(corpus)} trees"
            raise ValueError(f"{many}; use `treekern matrix` for many")
        return corpus[0]


def applicable(options: dict[str, Any], source: Source) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name in source.format.options}


def _is_inline(argument: str) -> bool:
    if os.path.isfile(argument):
        return False
    # An RNA structure may start with dots, as a path may.
    start = argument.strip().lstrip(".")
    return not start or start.startswith(("{", "(", "[", "<")) or "\n" in start
