"""All that the driver knows of Linux, and so what another platform would replace."""

import platform
import sys

from ...errors import BuildError


def check_platform() -> None:
    if sys.platform != "linux" or sys.maxsize < 1 << 32 or sys.byteorder != "little":
        hint = "It builds modules on 64-bit little-endian Linux, such as x86-64 and Arm."
        raise BuildError(f"Ferrule does not support {platform.platform()}", hint=hint)


def wheel_platform_tag() -> str:
    return f"linux_{platform.machine()}"
