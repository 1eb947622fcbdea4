"""What the runtime needs from a project."""

from typing import Protocol

from ..diagnostics import Problems
from ..model.action import Sound
from ..model.clip import Clip
from ..model.controller import Controller
from ..model.entity import Reference
from ..model.geometry import Geometry
from ..model.material import Material
from ..model.render_controller import RenderController
from ..model.sound import SoundDefinition
from ..model.texture import Texture


class Definitions(Protocol):
    """Where names are looked up. Whatever is missing is reported at the reference."""

    problems: Problems

    def animation(self, reference: Reference) -> Clip | Controller | None: ...
    def geometry(self, reference: Reference) -> Geometry | None: ...
    def render_controller(self, reference: Reference) -> RenderController | None: ...
    def material(self, reference: Reference) -> Material: ...
    def texture(self, reference: Reference) -> Texture: ...
    def sound(self, name: str) -> SoundDefinition | None: ...
    def sound_beside(self, sound: Sound) -> SoundDefinition | None: ...
    def find_texture(self, path: str) -> Texture | None: ...
