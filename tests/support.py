"""What the tests of every part share."""

import gc
import hashlib
import importlib.util
import json
import os
import runpy
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import textwrap
from pathlib import Path
from types import SimpleNamespace

import pytest

import ferrule

TESTS = Path(__file__).parent
ROOT = TESTS.parent
FREE_THREADED = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))


def scratch(name):
    """A folder that lasts as long as this run's cache."""
    folder = Path(os.environ["FERRULE_CACHE_DIR"], "scratch", name)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def write_header(source, suffix=".h"):
    """The path of a header that holds `source`. The same text always gets the same path."""
    text = source if isinstance(source, bytes) else textwrap.dedent(source).encode()
    path = scratch(hashlib.sha256(text).hexdigest()[:16]) / f"sample{suffix}"
    if not path.exists():
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
            draft.write(text)
        os.replace(draft.name, path)
    return path


def bind(source, suffix=".h", **fields):
    """The module that `ferrule.load` makes of a header that holds `source`."""
    return ferrule.load(write_header(source, suffix), **fields)


def run_python(code, *arguments, check=True, env=None, cwd=None, timeout=300):
    """Run `code` in a child interpreter, which can import `support`, and give its result."""
    path = os.pathsep.join(filter(None, [str(TESTS), os.environ.get("PYTHONPATH")]))
    result = subprocess.run(
        [sys.executable, "-X", "faulthandler", "-c", textwrap.dedent(code), *map(str, arguments)],
        env={**os.environ, "PYTHONPATH": path, **(env or {})},
        cwd=cwd,
        timeout=timeout,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if check:
        assert result.returncode == 0, f"exit {result.returncode}\n{result.stdout}{result.stderr}"
    return result


def example(name):
    """The globals of a program in `examples`, which is not run as the main one."""
    return SimpleNamespace(**runpy.run_path(str(ROOT / "examples" / f"{name}.py")))


def assert_no_leak(job):
    """A thousand more jobs take under 4 MiB, and no file descriptor."""

    def usage(count):
        for _ in range(count):
            job()
        gc.collect()
        ferrule.memory.trim_memory()
        pages = int(Path("/proc/self/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE"), len(os.listdir("/proc/self/fd"))

    (memory, descriptors), later = usage(50), usage(1000)
    assert later[0] < memory + (4 << 20) and later[1] == descriptors


def missing(reason):
    """Skip a test or a whole file for want of something. In CI, every skip is a failure."""
    pytest.skip(reason, allow_module_level=True)


def require_header(name, package):
    """Go on only if `#include <name>` would find a file. `package` is Debian's name for it."""
    compiler = shlex.split(os.environ.get("CXX", "c++"))
    probe = f"#if !__has_include(<{name}>)\n#error\n#endif\n"
    found = subprocess.run(
        [*compiler, "-E", "-xc++", "-"], input=probe.encode(), capture_output=True
    )
    if found.returncode:
        missing(f"{name} is not installed: apt install {package}")


def require_module(name, extra):
    """Go on only if the package `name`, from one of Ferrule's extras, is installed."""
    if importlib.util.find_spec(name) is None:
        missing(f'{name} is not installed: pip install ".[{extra}]"')


def _beside(module, suffix):
    """A file that the build left next to a module, or next to a built-in preset's module."""
    native = Path(getattr(module, "__ferrule_native__", module).__file__)
    return native.with_name(native.name.partition(".")[0] + suffix)


def stub_of(module):
    return _beside(module, ".pyi").read_text(encoding="utf-8")


def report_of(module):
    """What `ferrule report --json` prints for the module."""
    return json.loads(_beside(module, ".report.json").read_text(encoding="utf-8"))


def check_stub(module, usage=""):
    """Run `mypy --strict` on a module's stub, and on `usage`, a program that imports the module."""
    with tempfile.TemporaryDirectory() as folder:
        files = []
        pending = [getattr(module, "__ferrule_native__", module)]
        for each in pending:
            pending += getattr(each, "__ferrule_parents__", ())
            # Built-in presets are already there to import, inside Ferrule.
            if each is pending[0] or not each.__name__.startswith("ferrule."):
                files.append(Path(folder, each.__name__.rpartition(".")[2] + ".pyi"))
                files[-1].write_text(stub_of(each), encoding="utf-8")
        if usage:
            files.append(Path(folder, "usage.py"))
            files[-1].write_text(textwrap.dedent(usage), encoding="utf-8")
        cache = scratch("mypy-" + os.environ.get("PYTEST_XDIST_WORKER", "main"))
        options = ["--strict", "--follow-imports=silent", f"--cache-dir={cache}"]
        result = subprocess.run(
            [sys.executable, "-m", "mypy", *options, *set(files)],
            cwd=folder,
            capture_output=True,
            text=True,
        )
    assert result.returncode == 0, result.stdout[-6000:] + result.stderr


def make_library(path, source, *flags):
    """Compile C into the shared library or static archive `path`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    is_static = path.suffix == ".a"
    output = path.with_suffix(".o") if is_static else path
    command = ["cc", "-fPIC", "-c" if is_static else "-shared", "-o", output, "-xc", "-", "-xnone"]
    subprocess.run([*command, *flags], input=textwrap.dedent(source).encode(), check=True)
    if is_static:
        subprocess.run(["ar", "rcs", path, output], check=True)
    return path


def require_program(name, package):
    """Go on only if the program `name` is on PATH. `package` is Debian's name for it."""
    if not shutil.which(name):
        missing(f"{name} is not installed: apt install {package}")


class StateOfText:
    """A mixin, for a class with `get` and `set`."""

    def __getstate__(self):
        return {"text": self.get()}

    def __setstate__(self, state):
        self.set(state["text"])


class StateOfConstructor:
    """A mixin, for a class with `get` and no default constructor."""

    def __getstate__(self):
        return self.get()

    def __setstate__(self, state):
        self.__init__(state)
