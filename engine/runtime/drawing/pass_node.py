"""One render controller as an entity uses it."""

import fnmatch
import re
from collections.abc import Sequence

import numpy as np

from ...model.geometry import Geometry
from ...model.material import Material
from ...model.render_controller import BoneRule, RenderController
from ...model.space import Flags
from ...molang import Expression, Scope

Part = tuple[Material, Flags]
"""A material, and the bones that show with it."""

_MOST_REMEMBERED = 64


class PassNode:
    def __init__(self, controller: RenderController, condition: Expression | None) -> None:
        self.controller = controller
        self.condition = condition
        fixed = {name: [item.fixed_value for item in items] for name, items in controller.arrays.items()}
        self._arrays = {name: [value or 0.0 for value in values] for name, values in fixed.items()}
        self._computed = [name for name, values in fixed.items() if None in values]
        self._parts: dict[tuple[object, ...], list[Part]] = {}
        self._masks: dict[tuple[Geometry, str], Flags] = {}

    def show_arrays(self, scope: Scope) -> None:
        scope.arrays = arrays = self._arrays.copy() if self._computed else self._arrays
        for name in self._computed:
            arrays[name] = [item.run(scope) for item in self.controller.arrays[name]]

    def parts(self, geometry: Geometry, shown: Sequence[bool], materials: Sequence[Material]) -> list[Part]:
        """`shown` has the outcome of each visibility rule; `materials` the default, then each rule's."""
        key = (geometry, *shown, *materials)
        if (parts := self._parts.get(key)) is None:
            if len(self._parts) >= _MOST_REMEMBERED:
                self._parts.clear()
            visible = self._by_rules(geometry, self.controller.visibility, shown, True).astype(bool)
            distinct = list(dict.fromkeys(materials))
            numbers = [distinct.index(material) for material in materials[1:]]
            chosen = self._by_rules(geometry, self.controller.materials, numbers, 0)
            every = ((material, visible & (chosen == number)) for number, material in enumerate(distinct))
            parts = self._parts[key] = [part for part in every if (part[1] & geometry.solid_bones).any()]
        return parts

    def _by_rules(
        self, geometry: Geometry, rules: Sequence[BoneRule], outcomes: Sequence[int], otherwise: int
    ) -> np.ndarray:
        result = np.full(len(geometry.bones), int(otherwise))
        for rule, outcome in zip(rules, outcomes, strict=True):
            result[self._matching(geometry, rule.pattern)] = outcome
        return result

    def _matching(self, geometry: Geometry, pattern: str) -> Flags:
        if (geometry, pattern) not in self._masks:
            only_stars = re.sub(r"[\[?]", r"[\g<0>]", pattern.lower())
            matches = [fnmatch.fnmatchcase(bone.name.lower(), only_stars) for bone in geometry.bones]
            self._masks[geometry, pattern] = np.array(matches, bool)
        return self._masks[geometry, pattern]
