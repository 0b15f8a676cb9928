"""What a benchmark reports, and the statistics that all of them share."""

import statistics
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Row:
    """One figure and its target."""

    name: str
    value: float
    spread: float | None = None
    """The distance between the quartiles of the rounds."""
    unit: str = "x"
    against: str = ""
    ours: str = ""
    theirs: str = ""
    at_most: float | None = None
    at_least: float | None = None

    @property
    def met(self) -> bool | None:
        if self.at_most is not None:
            return self.value <= self.at_most
        if self.at_least is not None:
            return self.value >= self.at_least
        return None


@dataclass
class Results:
    rows: list[Row] = field(default_factory=list)
    seconds: dict[str, dict[str, float]] = field(default_factory=dict)
    """By operation, then by tool."""
    sizes: dict[str, dict[str, float]] = field(default_factory=dict)
    """In bytes, likewise."""
    notes: list[str] = field(default_factory=list)

    def extend(self, other: "Results") -> None:
        self.rows += other.rows
        self.seconds |= other.seconds
        self.sizes |= other.sizes
        self.notes += other.notes


def take_turns(sides: Mapping[str, Callable[[], float]], rounds: int) -> dict[str, list[float]]:
    """Measure each side once a round. A different side goes first each time."""
    names = list(sides)
    samples: dict[str, list[float]] = {name: [] for name in names}
    for number in range(rounds):
        first = number % len(names)
        for name in names[first:] + names[:first]:
            samples[name].append(sides[name]())
    return samples


def compare(
    name: str,
    ours: Sequence[float],
    against: str,
    theirs: Sequence[float],
    *,
    at_most: float | None = None,
    at_least: float | None = None,
) -> Row:
    """The median over the rounds of our time over theirs; with `at_least`, of theirs over ours."""
    ratios = [b / a if at_least else a / b for a, b in zip(ours, theirs, strict=True)]
    spread = None
    if len(ratios) > 1:
        low, _, high = statistics.quantiles(ratios, method="inclusive")
        spread = high - low
    return Row(
        name,
        statistics.median(ratios),
        spread,
        unit="x faster" if at_least else "x",
        against=against,
        ours=format_seconds(statistics.median(ours)),
        theirs=format_seconds(statistics.median(theirs)),
        at_most=at_most,
        at_least=at_least,
    )


def format_seconds(seconds: float) -> str:
    for unit, size in (("ns", 1e-9), ("µs", 1e-6), ("ms", 1e-3)):
        if seconds < 999.5 * size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds:.3g} s"
