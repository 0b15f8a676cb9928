"""Amounts of memory as text, and the machine's own. Public through `ferrule.memory`."""

import os
import re

_SIZE = re.compile(r"\s*(\d+(?:\.\d*)?|\.\d+)\s*(%|[kmgt]?b?)\s*", re.IGNORECASE | re.ASCII)
_UNITS = "KMGT"


def format_bytes(n: int) -> str:
    """`n` in the largest unit that leaves at least 100 of it, truncated: "102399", "100K"."""
    for unit in ("", *_UNITS[:-1]):
        if n < 100 * 1024:
            return f"{n}{unit}"
        n //= 1024
    return f"{n}{_UNITS[-1]}"


def parse_bytes(text: str, relative_to: int | None = None) -> int:
    """The bytes in "512", "64k", "2 GB" (powers of 1024) or "25%".

    A percentage is of `relative_to`, by default the machine's physical memory.
    """
    match = _SIZE.fullmatch(text)
    if not match:
        raise ValueError(f'{text!r} is not a size: write it as "4096", "512M", "2 GB" or "25%"')
    whole, _, fraction = match[1].partition(".")
    amount, scale, unit = int(whole + fraction), 10 ** len(fraction), match[2].upper()
    if unit == "%":
        total = total_physical_bytes() if relative_to is None else relative_to
        return int(amount * total // (100 * scale))
    power = _UNITS.index(unit[0]) + 1 if unit.removesuffix("B") else 0
    return int((amount << 10 * power) // scale)


def total_physical_bytes() -> int:
    """The machine's physical memory."""
    import psutil

    return int(psutil.virtual_memory().total)


def limit_from_environment(variable: str) -> int:
    try:
        return parse_bytes(os.environ[variable])
    except ValueError as error:
        raise ValueError(f"{variable}: {error}") from None
