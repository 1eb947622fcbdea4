"""Texture variables."""

from ...diagnostics import Code, Speller
from ..locations import texture_at
from ..node import Node
from ..palette import STAND_IN, Palette, Picture
from .lineage import Lineage, is_built_in

UNSET_VARIABLE = Code("unset-texture-variable", "warning", "the texture variable #{name} leads to no texture")


class Variables:
    def __init__(self, lineage: Lineage, palette: Palette) -> None:
        self.values = lineage.merged("textures")
        self._model, self._palette = lineage.models[0], palette
        self._pictures: dict[str, Picture] = {}
        self._translucent: set[Picture] = set()
        self._speller = Speller()

    def picture(self, variable: str, used_at: Node | None = None) -> Picture:
        """With or without its `#`. One that leads nowhere is reported where it is first used."""
        name = variable.removeprefix("#")
        if name not in self._pictures:
            self._pictures[name] = self._followed(name, used_at)
        return self._pictures[name]

    def is_translucent(self, picture: Picture) -> bool:
        """Whether a variable that gave it asks for blending."""
        return picture in self._translucent

    def _followed(self, name: str, used_at: Node | None) -> Picture:
        seen = set()
        while name in self.values and name not in seen:
            seen.add(name)
            value = self.values[name]
            written = (value["sprite"] if isinstance(value.value, dict) else value).text()
            if written is None:
                return STAND_IN
            if not written.startswith("#"):
                file = texture_at(value.reading.neighbours, value.source.file, written)
                picture = self._palette.picture(file, written, value.source)
                if value["force_translucent"].flag():
                    self._translucent.add(picture)
                return picture
            name, used_at = written[1:], value
        if used_at is None or is_built_in(used_at):
            used_at = self._model["parent"]
        own = (other for other, value in self.values.items() if not is_built_in(value))
        used_at.report(UNSET_VARIABLE, self._speller.nearest(name, own), name=name)
        return STAND_IN
