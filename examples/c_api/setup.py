"""Builds from_cython.pyx. It needs treekern's .pxd file, and links to nothing of treekern's."""

from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

import treekern

OPENMP = ["-fopenmp"]  # as GCC and Clang spell it

module = Extension(
    "from_cython", ["from_cython.pyx"], extra_compile_args=OPENMP, extra_link_args=OPENMP
)
# Cython searches sys.path, which an editable install of treekern need not be on.
packages = str(Path(treekern.__file__).parent.parent)
setup(py_modules=[], ext_modules=cythonize([module], include_path=[packages], build_dir="build"))
