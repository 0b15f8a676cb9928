"""Random use of pointers, checked step by step against a plain Python model of ownership."""

import copy
import gc
import weakref
from dataclasses import dataclass, field

import numpy as np
import pytest
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from ferrule import IntPointer, PointerPointer, PointerScope, UIntPointer, memory

numbers = st.integers(0, 1000)


@dataclass(eq=False)
class Block:
    values: list
    references: int = 0
    closed: bool = False


@dataclass(eq=False)
class Handle:
    real: object
    block: Block
    start: int
    stop: int
    is_root: bool = False
    closed: bool = False

    @property
    def alive(self):
        return not self.closed and not self.block.closed


@dataclass
class Scope:
    real: PointerScope
    blocks: list = field(default_factory=list)


def pick(items, number):
    return items[number % len(items)]


class Ownership(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.holder = PointerPointer(2)
        self.before = memory.total_bytes(), memory.total_count()
        self.handles, self.exports, self.scopes, self.garbage = [], [], [], []
        self.stored = [None, None]

    @initialize()
    def start(self):
        self.allocate([1, 2, 3])

    @rule(values=st.lists(numbers, min_size=1, max_size=5))
    def allocate(self, values):
        block = Block(list(values))
        self.handles.append(Handle(IntPointer(values), block, 0, len(values), is_root=True))
        if self.scopes:
            self.scopes[-1].blocks.append(block)
            block.references += 1

    def derive(self, which, make, skip=0):
        handle = pick(self.handles, which)
        if not handle.alive:
            with pytest.raises(ReferenceError):
                make(handle.real)
        elif handle.start + skip > handle.stop:
            with pytest.raises(IndexError):
                make(handle.real)
        else:
            return Handle(make(handle.real), handle.block, handle.start + skip, handle.stop)
        return None

    @precondition(lambda self: self.handles)
    @rule(which=numbers, skip=st.integers(0, 3))
    def view(self, which, skip):
        self.handles += filter(None, [self.derive(which, lambda p: p + skip, skip)])

    @precondition(lambda self: self.handles)
    @rule(which=numbers)
    def cast(self, which):
        self.handles += filter(None, [self.derive(which, UIntPointer.from_pointer)])

    @precondition(lambda self: self.handles)
    @rule(which=numbers)
    def export(self, which):
        self.exports += filter(None, [self.derive(which, np.asarray)])

    @precondition(lambda self: self.handles)
    @rule(which=numbers, slot=st.integers(0, 1))
    def store(self, which, slot):
        if stored := self.derive(which, lambda p: self.holder.__setitem__(slot, p)):
            self.stored[slot] = stored

    @precondition(lambda self: self.handles)
    @rule(which=numbers, value=numbers)
    def write(self, which, value):
        handle = pick(self.handles, which)
        if handle.alive and handle.start < handle.stop:
            handle.real[0] = handle.block.values[handle.start] = value
        else:
            with pytest.raises(IndexError if handle.alive else ReferenceError):
                handle.real[0] = value

    @precondition(lambda self: self.handles)
    @rule(which=numbers)
    def retain(self, which):
        handle = pick(self.handles, which)
        if handle.alive:
            handle.real.retain_reference()
            handle.block.references += handle.is_root

    @staticmethod
    def release(block):
        block.references -= 1
        block.closed |= block.references <= 0

    @precondition(lambda self: self.handles)
    @rule(which=numbers, force=st.booleans())
    def close(self, which, force):
        handle = pick(self.handles, which)
        (handle.real.deallocate if force else handle.real.close)()
        if handle.is_root:
            self.release(handle.block)
            handle.block.closed |= force
        else:
            handle.closed = True

    @precondition(lambda self: self.handles)
    @rule(which=numbers, in_cycle=st.booleans())
    def drop(self, which, in_cycle):
        handle = self.handles.pop(which % len(self.handles))
        if in_cycle:
            cycle = [handle.real]
            cycle.append(cycle)
            handle.real = None
            self.garbage.append(handle)

    @precondition(lambda self: self.exports)
    @rule(which=numbers)
    def drop_export(self, which):
        del self.exports[which % len(self.exports)]

    @rule()
    def collect(self):
        gc.collect()
        self.garbage.clear()

    @rule()
    def enter_scope(self):
        self.scopes.append(Scope(PointerScope().__enter__()))

    @precondition(lambda self: self.scopes)
    @rule()
    def leave_scope(self):
        scope = self.scopes.pop()
        scope.real.close()
        for block in scope.blocks:
            self.release(block)

    @invariant()
    def contents_agree(self):
        for handle in self.handles:
            assert handle.real.closed == (not handle.alive)
            if handle.alive:
                assert list(handle.real) == handle.block.values[handle.start : handle.stop]
                expected = handle.block.references if handle.is_root else None
                assert handle.real.reference_count == expected
        for export in self.exports:
            assert export.real.tolist() == export.block.values[export.start : export.stop]
        for slot, stored in enumerate(self.stored):
            if stored and stored.block.closed:
                assert self.holder[slot].closed
            elif stored:
                assert list(self.holder[slot]) == stored.block.values[stored.start : stored.stop]

    @invariant()
    def exactly_the_needed_memory_is_held(self):
        blocks = {each.block for each in self.handles + self.garbage if each.alive}
        blocks |= {block for scope in self.scopes for block in scope.blocks if not block.closed}
        blocks |= {each.block for each in self.exports + self.stored if each}
        assert memory.total_bytes() - self.before[0] == sum(4 * len(b.values) for b in blocks)
        assert memory.total_count() - self.before[1] == len(blocks)

    def teardown(self):
        while self.scopes:
            self.leave_scope()
        self.handles = self.exports = None
        self.holder.zero()
        gc.collect()
        assert (memory.total_bytes(), memory.total_count()) == self.before
        self.holder.close()


@dataclass(eq=False)
class Place:
    """Somewhere that holds a `Cell`, and the numbers that its two fields point at, or 0."""

    get: object
    set: object = None
    a: int = 0
    b: int = 0


class Copies(RuleBasedStateMachine):
    """However a pointer got into a struct, what it points at is still there."""

    def __init__(self, m):
        super().__init__()
        self.m, self.before, self.watched = m, memory.total_count(), {}
        pair, row, pairs = m.Pair(), m.Cell.new_array(3), m.Pair.new_array(2)
        self.pair, self.row, self.pairs, self.shelf, self.shelved = pair, row, pairs, m.Shelf(), []
        self.places = [
            *(self.field_of(lambda: pair, name) for name in ("left", "right")),
            *(Place(lambda i=i: row[i], lambda c, i=i: row.__setitem__(i, c)) for i in range(3)),
            *(self.field_of(lambda: pairs[1], name) for name in ("left", "right")),
        ]
        self.loose = []

    @staticmethod
    def field_of(owner, name):
        return Place(lambda: getattr(owner(), name), lambda cell: setattr(owner(), name, cell))

    def place(self, which):
        return pick(self.places + self.loose, which)

    def fresh(self):
        number = len(self.watched) + 1
        made = IntPointer([number])
        self.watched[number] = weakref.ref(made)
        return made, number

    def add(self, cell, a, b):
        self.loose.append(Place(lambda: cell, None, a, b))

    @rule(which=numbers, name=st.sampled_from("ab"), clears=st.booleans())
    def assign_pointer(self, which, name, clears):
        made, number = (None, 0) if clears else self.fresh()
        setattr(self.place(which).get(), name, made)
        setattr(self.place(which), name, number)

    @rule()
    def make_natively(self):
        (a, first), (b, second) = self.fresh(), self.fresh()
        self.add(self.m.cell_of(a, b), first, second)

    @rule(which=numbers, natively=st.booleans())
    def copy(self, which, natively):
        source = self.place(which)
        self.add((self.m.copy_of if natively else copy.copy)(source.get()), source.a, source.b)

    @rule(to=numbers, which=numbers, by_operator=st.booleans())
    def assign_struct(self, to, which, by_operator):
        target, source = self.place(to), self.place(which)
        (target.get().assign if by_operator or not target.set else target.set)(source.get())
        target.a, target.b = source.a, source.b

    def moved(self, targets, sources):
        for target, (a, b) in zip(targets, [(e.a, e.b) for e in sources], strict=True):
            target.a, target.b = a, b

    @rule(outward=st.booleans())
    def assign_nested(self, outward):
        first, second = self.places[:2], self.places[5:]
        self.pairs[1] = self.pair if outward else copy.copy(self.pairs[1])
        self.moved(second, first if outward else second)

    @rule()
    def shift_row(self):
        self.row[1:] = self.row[:2]
        self.moved(self.places[3:5], self.places[2:4])

    @rule(chosen=st.lists(numbers, max_size=3), appends=st.booleans())
    def shelve(self, chosen, appends):
        places = [self.place(which) for which in chosen]
        kept = list(self.shelf.cells) * appends
        self.shelf.cells = kept + [each.get() for each in places]
        self.shelved = self.shelved * appends + [(each.a, each.b) for each in places]

    @precondition(lambda self: self.shelved)
    @rule(which=numbers)
    def unshelve(self, which):
        self.add(copy.copy(pick(self.shelf.cells, which)), *pick(self.shelved, which))

    @rule(which=numbers, source=numbers, whole=st.booleans())
    def assign_during_a_call(self, which, source, whole):
        number = self.place(which).a

        def meanwhile():
            if whole:
                self.assign_struct(which, source, False)
            else:
                self.assign_pointer(which, "a", False)
            assert not number or self.watched[number]() is not None

        assert self.m.read_after(self.place(which).get(), meanwhile) == number

    @precondition(lambda self: self.loose)
    @rule(which=numbers)
    def drop(self, which):
        del self.loose[which % len(self.loose)]

    @invariant()
    def every_pointer_is_sound(self):
        cells = [(each.get(), (each.a, each.b)) for each in self.places + self.loose]
        for cell, expected in [*cells, *zip(self.shelf.cells, self.shelved, strict=True)]:
            assert all(self.watched[number]() is not None for number in expected if number)
            assert tuple(each[0] if each else 0 for each in (cell.a, cell.b)) == expected

    def teardown(self):
        self.places = self.loose = self.pair = self.row = self.pairs = self.shelf = None
        gc.collect()
        assert memory.total_count() == self.before


def test_pointers_follow_the_model():
    follow(Ownership)


def test_copies_and_assignments_follow_the_model(copies):
    follow(lambda: Copies(copies))


def follow(machine):
    # The model decides when the collector runs, and freezing what exists makes each run quick.
    gc.collect()
    gc.freeze()
    gc.disable()
    try:
        run_state_machine_as_test(
            seed(20240607)(machine),
            settings=settings(
                max_examples=60,
                stateful_step_count=50,
                deadline=None,
                database=None,
                suppress_health_check=list(HealthCheck),
            ),
        )
    finally:
        gc.enable()
        gc.unfreeze()
