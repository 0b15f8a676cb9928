"""Builds the native runtime. Everything else is in pyproject.toml."""

import os
from pathlib import Path

from setuptools import Extension, setup

RUNTIME = Path("src/ferrule/runtime")
FLAGS = (RUNTIME / "compile_flags.txt").read_text().split()
# Some Pythons pass -flto on, which loses the symbols that the runtime defines in assembly.
FLAGS.append("-fno-lto")
if os.environ.get("CI") == "true":
    FLAGS.append("-Werror")

setup(
    ext_modules=[
        Extension(
            "ferrule._runtime",
            sources=sorted(map(str, RUNTIME.glob("*/*.c"))),
            depends=sorted(map(str, RUNTIME.rglob("*.h"))),
            include_dirs=[str(RUNTIME / "include")],
            libraries=["dl", "m"],
            extra_compile_args=[*FLAGS, "-iquote", str(RUNTIME)],
        )
    ]
)
