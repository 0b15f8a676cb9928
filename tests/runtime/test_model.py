"""Random use of pointers, checked step by step against a plain Python model of ownership."""

import gc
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


def test_pointers_follow_the_model():
    # The model decides when the collector runs, and freezing what exists makes each run quick.
    gc.collect()
    gc.freeze()
    gc.disable()
    try:
        run_state_machine_as_test(
            seed(20240607)(Ownership),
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
