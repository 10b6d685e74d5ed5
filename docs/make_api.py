"""Writes docs/api.md from the docstrings. Run it as ``python docs/make_api.py``."""

import inspect
from collections.abc import Iterator
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

from numpydoc.docscrape import NumpyDocString, Parameter

from treekern import Measure
from treekern._util.docstrings import PARAMETERS
from treekern.compat.apted import Config

PAGE = Path(__file__).with_name("api.md")

# None stands for the module's __all__. The drop-in layers copy other libraries' interfaces,
# so only their entry points are listed.
MODULES = {
    "treekern": None,
    "treekern.metrics": None,
    "treekern.sklearn": None,
    "treekern.dask": None,
    "treekern.ja": None,
    "treekern.plot": ["author_figure", "heat_map", "similarity_map"],
    "treekern.compat": ["install"],
    "treekern.compat.apted": ["APTED", "Config", "PerEditOperationConfig"],
    "treekern.compat.apted.helpers": ["ChainedValue", "Tree"],
    "treekern.compat.zss": ["distance", "simple_distance"],
    "treekern.compat.edist": [
        "pairwise_backtraces",
        "pairwise_distances",
        "pairwise_distances_symmetric",
        "standard_ted",
        "standard_ted_backtrace",
        "ted",
        "ted_backtrace",
    ],
    "treekern.compat.teds": ["TEDS"],
}

INTRODUCTION = """# API reference

<!-- Made from the docstrings by `python docs/make_api.py`. Edit those, not this page. -->

`help(tk.pdist)` shows the same text in Python. The examples assume:

```python
>>> import numpy as np
>>> import treekern as tk

```"""


def public_names(module_name: str) -> Iterator[tuple[str, Any]]:
    """A module's public functions and classes, each class followed by its members."""
    module = import_module(module_name)
    public = {name: getattr(module, name) for name in MODULES[module_name] or module.__all__}
    for name in sorted(public, key=lambda name: (name.lower(), name)):
        if name.isupper() and not callable(public[name]):  # a constant is told of where it is used
            continue
        yield f"{module_name}.{name}", public[name]
        if inspect.isclass(public[name]):
            for member_name, member in _members(public[name]):
                yield f"{module_name}.{name}.{member_name}", member


def _members(cls: type) -> Iterator[tuple[str, Any]]:
    """Our methods and properties, less those that a public base class explains."""
    for name in dir(cls):
        owners = [base for base in cls.__mro__ if name in vars(base)]
        if name.startswith("_") or not owners[0].__module__.startswith("treekern"):
            continue
        member = inspect.getattr_static(cls, name)
        member = member.__func__ if isinstance(member, classmethod | staticmethod) else member
        bases = [base for base in (Measure, Config) if base is not cls and base in owners]
        explained = bases and (owners[0] in bases or not member.__doc__)
        if (inspect.isfunction(member) or is_property(member)) and not explained:
            yield name, member


def is_property(member: Any) -> bool:
    return isinstance(member, property | cached_property)


def parameters(target: Any) -> list[inspect.Parameter]:
    if is_property(target) or (inspect.isclass(target) and _takes_anything(target)):
        return []
    found = inspect.signature(target).parameters.values()
    return [parameter for parameter in found if parameter.name not in ("self", "cls")]


def _takes_anything(cls: type) -> bool:
    """An exception with no constructor of its own has no signature."""
    return issubclass(cls, Exception) and not inspect.isfunction(cls.__init__)


def parsed(target: Any) -> NumpyDocString:
    return NumpyDocString(inspect.cleandoc(target.__doc__ or ""))


def _signature(target: Any) -> str:
    """Without annotations or functions' addresses, which differ from one Python to the next."""
    plain = [p.replace(annotation=p.empty) for p in parameters(target)]
    plain = [
        p.replace(default=...) if p.default is not p.empty and callable(p.default) else p
        for p in plain
    ]
    return str(inspect.Signature(plain)).replace("=Ellipsis", "=...")


def _item(entry: Parameter) -> str:
    name = f"`{entry.name}`" if entry.name else ""
    title = f"{name} ({entry.type})" if name and entry.type else name or f"`{entry.type}`"
    return f"- {title}: {' '.join(line.strip() for line in entry.desc)}"


def _examples(lines: list[str]) -> Iterator[str]:
    for paragraph in "\n".join(lines).split("\n\n"):
        prose, prompt, code = paragraph.partition(">>> ")
        if prose.strip():
            yield prose.strip()
        if prompt:
            yield f"```python\n{prompt}{code}\n\n```"  # doctest needs the blank line


def _entry(name: str, target: Any, common: list[Parameter]) -> Iterator[str]:
    doc = parsed(target)
    yield f"### {name}"
    if not is_property(target):
        yield f"`{name.rpartition('.')[2]}{_signature(target)}`"
    yield from ("\n".join(doc[part]) for part in ("Summary", "Extended Summary") if doc[part])
    for section in ("Parameters", "Attributes", "Returns", "Yields", "Raises", "Warns"):
        items = [_item(entry) for entry in doc[section] if entry not in common]
        if shared := [f"`{entry.name}`" for entry in doc[section] if entry in common]:
            items.append(f"- {', '.join(shared)}: see [common keywords](#common-keywords).")
        if items:
            yield from (f"**{section}**", "\n".join(items))
    if doc["Notes"]:
        yield "\n".join(doc["Notes"])
    for names, text in doc["See Also"]:
        yield f"See also {', '.join(f'`{name}`' for name, _ in names)}. {' '.join(text)}".strip()
    yield from _examples(doc["Examples"])


def page() -> str:
    keywords = ("workers", "dtype", "out", "progress", "resume_key", "chunks", "n_jobs")
    text = "\n".join(["Parameters", "----------", *(PARAMETERS[name] for name in keywords)])
    common = NumpyDocString(text)["Parameters"]
    contents, body, first_names = ["| Module | Names |", "|---|---|"], [], {}
    for module in MODULES:
        body.append(f"## {module}")
        links = []
        for name, target in public_names(module):
            owner, _, short = name.rpartition(".")
            if owner == module:
                links.append(_link(short, name))
            if (first := first_names.setdefault(target, name)) == name:
                body += _entry(name, target, common)
            else:  # inherited from a class that is listed already
                body.append(f"`{name}` is as {_link(first, first)}.")
        contents.append(f"| `{module}` | {', '.join(links)} |")
    head = [INTRODUCTION, "\n".join(contents), "## Common keywords", "\n".join(map(_item, common))]
    return "\n\n".join(head + body) + "\n"


def _link(text: str, heading: str) -> str:
    return f"[{text}](#{heading.replace('.', '').lower()})"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
