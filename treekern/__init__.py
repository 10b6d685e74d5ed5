"""Exact tree edit distances and tree kernels, for one pair or a whole matrix."""

from . import _built, _stored  # noqa: F401

# isort: split
import lazy_loader

from ._util.version import VERSION as __version__  # noqa: F401

# __init__.pyi lists the public names. Each is loaded on first use, which keeps the import and
# `treekern --help` quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
