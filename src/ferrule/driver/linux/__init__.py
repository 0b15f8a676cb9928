"""All that the driver knows of Linux, and so what another platform would replace."""

import os
import platform
import sys

from ...errors import BuildError


def check_platform() -> None:
    if sys.platform != "linux" or sys.maxsize < 1 << 32 or sys.byteorder != "little":
        hint = "It builds modules on 64-bit little-endian Linux, such as x86-64 and Arm."
        raise BuildError(f"Ferrule does not support {platform.platform()}", hint=hint)


def wheel_platform_tag() -> str:
    return f"linux_{platform.machine()}"


def processor_features() -> str:
    """What `-march=native` depends on."""
    with open("/proc/cpuinfo") as lines:
        return next((line for line in lines if line.startswith(("flags", "Features"))), "")


def quick_malloc() -> dict[str, str]:
    """Variables that give a child huge pages, which spares the parser a tenth of its time."""
    tuning = "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216:glibc.malloc.arena_max=1"
    return {"GLIBC_TUNABLES": os.environ.get("GLIBC_TUNABLES", tuning)}


def check_executable(folder: str, variable: str) -> None:
    """`variable` is the setting that chose the folder."""
    if os.path.isdir(folder) and os.statvfs(folder).f_flag & os.ST_NOEXEC:
        raise BuildError(
            "no module can be loaded from here: the file system is mounted noexec",
            folder,
            hint=f"Set {variable} to a folder on another file system.",
        )
