"""Runs a program on the drop-in layers, with no change to it."""

import multiprocessing
import os
import runpy
import sys

from . import install

USAGE = """usage: python -m treekern.compat (SCRIPT | -m MODULE) [ARGUMENT ...]

Run a Python program with treekern in place of apted, zss and edist."""


def main(arguments: list[str]) -> None:
    """No parser is used, as all that follows the program's name is the program's own."""
    if arguments[:1] in (["-h"], ["--help"]):
        print(USAGE)
        return
    is_module = arguments[:1] == ["-m"]
    sys.argv = arguments[is_module:]
    if not sys.argv or sys.argv[0].startswith("-"):
        sys.exit(USAGE)
    program = sys.argv[0]
    if not is_module and not os.path.exists(program):
        sys.exit(f"there is no file {program!r}; to run a module, put -m before it")
    install()
    # A fork server would import the program before its workers could install the layers.
    multiprocessing.set_forkserver_preload([])
    if is_module:
        runpy.run_module(program, run_name="__main__", alter_sys=True)
    else:
        if not getattr(sys.flags, "safe_path", sys.flags.isolated):
            sys.path[0] = os.path.dirname(os.path.realpath(program))  # as Python does for a script
        runpy.run_path(os.path.abspath(program), run_name="__main__")


if __name__ == "__main__":
    main(sys.argv[1:])
