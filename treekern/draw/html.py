"""Self-contained HTML pages, from the templates beside this module.

A page extends ``frame.html``, and takes its bar chart and its tables from ``parts.html``. Every
value is escaped, and the frame forbids scripts and the network besides.
"""

from __future__ import annotations

import re
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup

from .._util.version import VERSION

# Controls, the marks that reorder text, and halves of surrogate pairs, which UTF-8 cannot hold.
_HIDDEN = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Bar(NamedTuple):
    value: int
    description: str  # for the pointer, and for a screen reader


def render(template: str, **values: Any) -> bytes:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        finalize=_visible,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["thousands"] = "{:,}".format
    return environment.get_template(template).render(version=VERSION, **values).encode()


def _visible(value: object) -> object:
    if isinstance(value, Markup) or not isinstance(value, str):
        return value
    return _HIDDEN.sub(lambda found: repr(found[0])[1:-1], value)
