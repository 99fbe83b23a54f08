"""Compiles each module that has a .pxd beside it. With no C compiler, plyhall installs interpreted."""

import multiprocessing
import os
import platform
import shutil
import sys
import tempfile
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, ExecError, PlatformError

FOLDERS = ["bots", "cli", "games", "ladder", "processes", "protocol", "records", "server", "storage", "web"]

STAGE = Path("build", "cython")

# These hold inline C for other modules. The .py beside each is its twin for interpreted runs.
INLINE_ONLY = {Path("games", "fast", "bits.pxd"), Path("games", "learning", "kernels.pxd")}

# Cython's own support code, compiled once. A copy in each module would double the time of a build.
SHARED = Path("games", "_cython.c")

# The one module that is written in Cython's own language. It has the runtime of translated games linked into it.
BRIDGE = Path("games", "native", "bridge", "position.pyx")
RUNTIME = Path("games", "native", "runtime")

DIRECTIVES = {
    "language_level": 3,
    "annotation_typing": False,
    "infer_types": True,
    "boundscheck": False,
    "wraparound": False,
    "initializedcheck": False,
    "cdivision": True,
    "auto_pickle": False,
}


def find(pattern: str) -> list[Path]:
    return sorted(path for folder in FOLDERS for path in Path(folder).rglob(pattern))


def installed_name(path: Path) -> str:
    return ".".join(("plyhall", *path.with_suffix("").parts))


def compiler_flags() -> list[str]:
    if sys.platform == "win32":
        return ["/O2"]
    flags = ["-O3", "-g0", "-Werror=incompatible-pointer-types"]
    if sys.platform == "linux" and platform.machine() == "x86_64":
        flags.append("-mpopcnt")  # in every x86-64 processor made since 2008
    return flags


PACKAGES = [path.parent for path in find("__init__.py")]
MODULES = [path for path in find("*.pxd") if path not in INLINE_ONLY]


def bridge() -> list[Extension]:
    """Translated games need GCC or Clang, and words that are 64 bits with the lowest byte first."""
    if sys.platform == "win32" or sys.byteorder != "little" or sys.maxsize < 2**32:
        return []
    return [
        Extension(
            installed_name(BRIDGE),
            [path.as_posix() for path in (BRIDGE, *sorted(RUNTIME.glob("*.c")))],
            include_dirs=[str(RUNTIME)],
            depends=[str(path) for path in RUNTIME.glob("*.h")],
            extra_compile_args=[*compiler_flags(), "-ffp-contract=off", "-fno-semantic-interposition", "-fno-plt"],
        )
    ]


class CompileHotPath(build_ext):
    """All or nothing: compiled modules call one another through C, so a partial build cannot run."""

    def build_extensions(self) -> None:
        if not self.compiler_works():
            self.warn("no working C compiler or Python headers: the search will run interpreted")
            self.extensions = []
            return
        self.translate()
        self.parallel = os.cpu_count()
        super().build_extensions()

    def compiler_works(self) -> bool:
        with tempfile.TemporaryDirectory() as folder:
            probe = Path(folder, "probe.c")
            probe.write_text("#include <Python.h>\n")
            try:
                self.compiler.compile([str(probe)], output_dir=folder)
            except (CCompilerError, ExecError, PlatformError):
                return False
        return True

    def translate(self) -> None:
        from Cython.Build import cythonize

        sys.path.insert(0, str(Path(__file__).parent))  # a build backend leaves it off
        import staging

        staging.stage(MODULES, PACKAGES, STAGE, INLINE_ONLY)
        for path in (BRIDGE, *BRIDGE.parent.glob("*.pxi")):
            shutil.copy2(path, STAGE / staging.PACKAGE / path)
        shared = installed_name(SHARED)
        staged = [
            Extension(each.name, [str(STAGE / staging.PACKAGE / (each.sources[0] if each.sources else SHARED))])
            for each in self.extensions
        ]
        translated = cythonize(
            staged,
            include_path=[str(STAGE)],
            compiler_directives=DIRECTIVES,
            shared_utility_qualified_name=shared,
            # A process that is not forked would run this file again.
            nthreads=os.cpu_count() if multiprocessing.get_start_method() == "fork" else 0,
        )
        sources = {each.name: each.sources for each in translated}
        for extension in self.extensions:
            extension.sources = sources[extension.name] + extension.sources[1:]


setup(
    packages=[installed_name(path) for path in (*PACKAGES, Path("examples"))],
    ext_modules=[
        Extension(installed_name(SHARED), [], extra_compile_args=compiler_flags()),
        *(
            Extension(installed_name(path), [path.with_suffix(".py").as_posix()], extra_compile_args=compiler_flags())
            for path in MODULES
        ),
        *bridge(),
    ],
    cmdclass={"build_ext": CompileHotPath},
)
