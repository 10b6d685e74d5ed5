"""Finds a folder's Python functions that are a few edits apart, and prints how they differ."""

import argparse
import ast
import sys
import warnings
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import treekern as tk


@lru_cache(maxsize=8)  # origins keep a file's syntax tree alive, so hold only a few files
def functions(path: Path, fewest_nodes: int) -> list[tk.Tree]:
    """A function inside another counts as part of that one."""
    try:
        nodes: list[ast.AST] = [ast.parse(path.read_bytes())]  # bytes: it heeds a declared encoding
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError) as error:
        print(f"skipped {path}: {error}", file=sys.stderr)
        return []
    trees = []
    for node in nodes:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            trees.append(tk.from_ast(node, docstrings=False, origins=True))
        else:
            nodes.extend(ast.iter_child_nodes(node))
    return [tree for tree in trees if len(tree) >= fewest_nodes]


def main(folder: Path, most_edits: int, fewest_nodes: int) -> None:
    places: list[tuple[Path, int]] = []

    def every_function() -> Iterator[tk.Tree]:
        for path in sorted(folder.rglob("*.py")):
            if "site-packages" not in path.relative_to(folder).parts:  # other people's code
                yield from (found := functions(path, fewest_nodes))
                places.extend((path, k) for k in range(len(found)))

    firsts, seconds, _ = tk.within(tk.Corpus(every_function()), radius=most_edits)
    for i, j in zip(firsts, seconds, strict=True):
        a, b = (functions(path, fewest_nodes)[k] for path, k in (places[i], places[j]))
        print(f"A {places[i][0].relative_to(folder)}:{a.origin.lineno} {a.origin.name}")
        print(f"B {places[j][0].relative_to(folder)}:{b.origin.lineno} {b.origin.name}")
        for edit in tk.edit_script(a, b).operations or ["no difference"]:
            print("   ", edit)
        print()
    print(f"near duplicates: {len(firsts):,}; functions of {fewest_nodes}+ nodes: {len(places):,}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--edits", type=int, default=3, help="the most that may part two clones")
    parser.add_argument("--nodes", type=int, default=80, help="the fewest in a function")
    given = parser.parse_args()
    if not given.folder.is_dir() or given.edits < 0:
        parser.error("give a folder that exists, and no fewer than 0 edits")
    warnings.simplefilter("ignore")  # about the code that is read
    main(given.folder, given.edits, given.nodes)
