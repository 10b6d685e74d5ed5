"""Builds the Cython modules and csrc/. The rest of the packaging is in pyproject.toml."""

import os
import sys
import tempfile
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError

OPENMP_PROBE = "#include <omp.h>\nint main() { return omp_get_max_threads() < 1; }\n"
PARALLEL = ("engine.tiles", ".stripes", ".heavy")  # the modules with a parallel region
INNER_LOOPS = {  # the module that each file of csrc/ is linked into
    "lanes": ["block.cpp", "lanes.cpp", "pack.cpp", "sweep_*.cpp"],
    "rows": ["pair_rows_*.cpp"],
}
# Cython's own code for memoryviews, built once for all modules. Its last name also lands in
# sys.modules by itself, so that must be one that nobody else uses.
RUNTIME = "treekern._util._treekern_cython"
CHECKED = bool(os.environ.get("TREEKERN_CHECKED"))  # a debugging build, with bounds checks
GENERATED = "build/checked" if CHECKED else "build/cython"


class Build(build_ext):
    def finalize_options(self) -> None:
        super().finalize_options()
        self.parallel = self.parallel or min(os.cpu_count() or 1, 8)

    def build_extensions(self) -> None:
        if self.compiler.compiler_type == "msvc":
            flags = ["/std:c++17", "/fp:precise", "/O2"]
        else:
            # A fused multiply-add would make results differ between CPUs.
            flags = ["-std=c++17", "-ffp-contract=off"] + ([] if CHECKED else ["-O3", "-g0"])
        compile_flags, link_flags = self.openmp_flags()
        for extension in self.extensions:
            extension.extra_compile_args += flags if extension.name != RUNTIME else flags[2:]
            if extension.name.endswith(PARALLEL):
                extension.extra_compile_args += compile_flags
                extension.extra_link_args += link_flags
        super().build_extensions()

    def openmp_flags(self) -> tuple[list[str], list[str]]:
        """The first flags that build an OpenMP program. Apple's clang may have none."""
        if os.environ.get("TREEKERN_NO_OPENMP"):
            return [], []
        if self.compiler.compiler_type == "msvc":
            return ["/openmp"], []
        candidates = [(["-fopenmp"], ["-fopenmp"]), (["-Xpreprocessor", "-fopenmp"], ["-lomp"])]
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "probe.c")
            source.write_text(OPENMP_PROBE)
            for compile_flags, link_flags in candidates:
                try:
                    objects = self.compiler.compile(
                        [str(source)], folder, extra_postargs=compile_flags
                    )
                    self.compiler.link_shared_object(
                        objects, "probe.so", folder, extra_postargs=link_flags
                    )
                except CCompilerError:
                    continue
                return compile_flags, link_flags
        print("treekern: this compiler has no OpenMP, so matrices use one thread", file=sys.stderr)
        return [], []


def extension(source: Path) -> Extension:
    loops = [path for name in INNER_LOOPS.get(source.stem, ()) for path in Path("csrc").glob(name)]
    return Extension(
        ".".join(source.with_suffix("").parts),
        [path.as_posix() for path in (source, *sorted(loops))],
        include_dirs=["csrc"],
        depends=[path.as_posix() for path in Path("csrc").glob("*.hpp")],
        language="c++",
    )


os.makedirs(Path(GENERATED, "treekern", "_util"), exist_ok=True)  # for the runtime
setup(
    cmdclass={"build_ext": Build},
    ext_modules=cythonize(
        [
            Extension(RUNTIME, []),
            *(extension(source) for source in sorted(Path("treekern").rglob("*.pyx"))),
        ],
        shared_utility_qualified_name=RUNTIME,
        build_dir=GENERATED,
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
            "wraparound": False,
            "cdivision": True,
            "auto_pickle": False,
        },
    ),
)
