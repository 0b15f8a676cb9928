"""Builds this example with the clone of Ferrule that it lies in."""

from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class UseThisClone(BuildHookInterface):
    def dependencies(self):
        return [f"ferrule @ {Path(self.root).parents[1].as_uri()}"]
