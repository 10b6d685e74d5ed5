"""The contracts of pyproject.toml, on the imports that import-linter cannot see.

It reads no Cython file, and drops a Python file's imports of compiled modules. Nor can it tell
where a name in ``from treekern import ...`` comes from, as those are loaded on first use.
"""

import re
import sys
from importlib.util import resolve_name
from pathlib import Path

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib  # pytest brings it

ROOT = Path(__file__).parent.parent
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
LAYERS, INTERFACE = SETTINGS["tool"]["importlinter"]["contracts"]
DEPTHS = {
    name: depth
    for depth, layer in enumerate(LAYERS["layers"])
    for name in re.findall(r"\w+", layer)
}
IMPORT = re.compile(r"^ *(?:from ([\w.]+) +)?c?import +(\([^)]*\)|.*)", re.MULTILINE)
DOCSTRING_OR_COMMENT = re.compile(r'""".*?"""|#[^\n]*', re.DOTALL)


def imported_parts(source, package):
    """The parts of treekern that a module imports. A public name counts as ``backend``."""
    for module, names in IMPORT.findall(DOCSTRING_OR_COMMENT.sub("", source)):
        prefix = f"{resolve_name(module, package)}." if module else ""
        for name in re.findall(r"([\w.]+)(?: +as +\w+)?", names):
            top, part, *_ = f"{prefix}{name}.".split(".")
            if top == "treekern":
                yield part if part in DEPTHS else "backend"


def is_allowed(importer, imported):
    outside = f"treekern.{importer}" in INTERFACE["source_modules"]
    if outside and f"treekern.{imported}" in INTERFACE["forbidden_modules"]:
        return False
    return importer == imported or DEPTHS[importer] < DEPTHS[imported]


def test_every_import_keeps_to_the_contracts():
    broken, seen = [], set()
    for path in (ROOT / "treekern").rglob("*.p*"):
        relative = path.relative_to(ROOT)
        importer = relative.parts[1].partition(".")[0]
        exempt = importer in ("__init__", *LAYERS["exhaustive_ignores"])
        if path.suffix in (".py", ".pyi", ".pyx", ".pxd") and not exempt:
            source, package = path.read_text(encoding="utf-8"), ".".join(relative.parent.parts)
            for imported in imported_parts(source, package):
                seen.add((importer, imported))
                if not is_allowed(importer, imported):
                    broken.append(f"{relative} imports {imported}")
    assert not broken
    assert ("cython_api", "edit") in seen


def test_each_form_of_import_is_seen_and_judged():
    source = """
from ..edit.pair.solver cimport PairSolver
from .tiles cimport Tile  # import treekern.cli
cimport treekern.kernels.pair as pair
def later():
    from .. import (
        io,
        pdist as distances,
    )
    import numpy as np
"""
    found = list(imported_parts(source, "treekern.engine"))
    assert found == ["edit", "engine", "kernels", "io", "backend"]
    assert [part for part in found if is_allowed("engine", part)] == ["engine", "io"]
    assert [part for part in found if is_allowed("ja", part)] == ["backend"]
