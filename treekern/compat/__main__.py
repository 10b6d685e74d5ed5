"""Runs a program on the drop-in layers, with no change to it."""

import builtins
import multiprocessing
import os
import pkgutil
import runpy
import sys
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType

from . import install

USAGE = """usage: python -m treekern.compat (SCRIPT | -m MODULE) [ARGUMENT ...]

Run a Python program with treekern in place of apted, zss and edist."""

_run_as_main = runpy._run_module_as_main  # type: ignore[attr-defined]  # what `python -m` calls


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
    # runpy's public functions put the old __main__ back, while threads and exit handlers need it.
    module = sys.modules["__main__"] = ModuleType("__main__")
    vars(module)["__builtins__"] = builtins
    try:
        if is_module:
            _run_as_main(program)
        elif pkgutil.get_importer(path := os.path.abspath(program)):  # a folder or a zip file
            sys.path[: _has_own_folder()] = [path]
            _run_as_main("__main__", alter_argv=False)
        else:
            if _has_own_folder():
                sys.path[0] = os.path.dirname(os.path.realpath(path))
            vars(module).update(__file__=path, __loader__=SourceFileLoader("__main__", path))
            exec(compile(Path(path).read_bytes(), path, "exec"), vars(module))
    except Exception as error:
        frames = error.__traceback__ and error.__traceback__.tb_next  # the program's own
        sys.excepthook(type(error), error.with_traceback(frames), frames)
        sys.exit(1)


def _has_own_folder() -> bool:
    """Whether Python puts a program's folder first on the path."""
    return not getattr(sys.flags, "safe_path", sys.flags.isolated)


if __name__ == "__main__":
    main(sys.argv[1:])
