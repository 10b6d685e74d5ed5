"""Stops the import of a source folder whose compiled core has not been built."""

import os
from importlib.util import find_spec

if find_spec("treekern._util.components") is None:
    _clone = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    raise ImportError(
        f"treekern was imported from its source folder in {_clone}, which is not built for this "
        "Python. Run `python -m pip install -e .` there, or start Python in another folder."
    )
