"""Finds the code that leads to a symbol, through the relocations of object files.

Each function and variable has a section of its own, so sections are the nodes of the graph.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import TypeAlias

from . import elf

Node: TypeAlias = str | tuple[int, int]
"""A global symbol, or the indexes of an object file and of a section in it."""


class ReferenceGraph:
    def __init__(self, objects: Sequence[Path]) -> None:
        self._users: defaultdict[Node, list[Node]] = defaultdict(list)
        self._data: set[Node] = set()
        self._run_unasked: set[Node] = set()
        for number, path in enumerate(objects):
            with elf.ElfFile(path) as file:
                self._add(number, file)

    def _add(self, number: int, file: elf.ElfFile) -> None:
        nodes: list[Node] = []
        for symbol in file.symbols(elf.SYMBOLS):
            nodes.append((number, symbol.section) if symbol.binding == elf.LOCAL else symbol.name)
            if symbol.binding != elf.LOCAL and symbol.section > 0:
                self._users[number, symbol.section].append(symbol.name)
        for index, symbols in file.references():
            section = file.sections[index]
            if section.kind in (elf.INIT_ARRAY, elf.FINI_ARRAY):
                self._run_unasked.add((number, index))
            elif not section.flags & elf.EXECUTABLE:
                self._data.add((number, index))
            if section.flags & elf.ALLOCATED:
                for used in symbols:
                    self._users[nodes[used]].append((number, index))

    def add_users(self, symbol: str, users: Iterable[str]) -> None:
        """Of code that is not in these object files."""
        self._users[symbol] += users

    def ways_to(self, symbol: str) -> tuple[set[str], bool]:
        """The global symbols that lead to this one, and whether a static object's code does."""
        reached = self._spread({symbol: symbol})
        names = {node for node in reached if isinstance(node, str)}
        return names, not self._run_unasked.isdisjoint(reached)

    def is_used(self, symbol: str) -> bool:
        return bool(self._users.get(symbol))

    def users_of(self, nodes: Iterable[Node]) -> set[str]:
        """The global symbols that lead to any of these."""
        return {node for node in self._spread(dict.fromkeys(nodes, "")) if isinstance(node, str)}

    def dependents(self, absent: Collection[str]) -> dict[str, str]:
        """Each global symbol that leads to an absent one, with the nearest that it leads to."""
        reached = self._spread({symbol: symbol for symbol in sorted(absent)})
        return {node: cause for node, cause in reached.items() if isinstance(node, str)}

    def needed_at_load(self, absent: Collection[str]) -> str | None:
        """An absent symbol that the constructor or destructor of a static object calls.

        One that it only stores, as in a virtual table, does no harm.
        """
        reached = self._spread({symbol: symbol for symbol in sorted(absent)}, self._data)
        return min((reached[node] for node in self._run_unasked if node in reached), default=None)

    def _spread(self, causes: dict[Node, str], avoiding: Collection[Node] = ()) -> dict[Node, str]:
        queue = list(causes)
        for node in queue:
            for user in self._users.get(node, ()):
                if user not in causes and user not in avoiding:
                    causes[user] = causes[node]
                    queue.append(user)
        return causes
