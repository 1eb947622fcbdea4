"""One model, with each part read when it is first needed."""

from functools import cached_property
from typing import NamedTuple

from ...diagnostics import Code, File, Problems
from ...formats import Reading
from ...formats.bbmodel.document import Document, label, read_document
from ...formats.node import Node
from ...language import tr
from ...model.clip import Clip
from ...model.geometry import Geometry
from ...molang.rules import OPEN
from .baking import baked_clip
from .folders import Installed
from .ik import Chain, read_chains
from .layout import STATES, texture_file_name
from .rig import ServerRig, as_the_server_reads

BAD_DISPLAY = Code(
    "fmm-bad-display",
    "error",
    "the server takes this for the display model, but {reason}",
    "export it from Blockbench as a Java Block/Item model",
)
DISPLAY_TEXTURE = Code(
    "fmm-display-texture",
    "warning",
    "the texture key '{key}' is no index into the model's textures, so the server picks one, if there is any",
    "number the keys from 0, in the order of the model's textures",
)


class DisplayModel(NamedTuple):
    """This is a model's display JSON, which gives its item a look."""

    textures: dict[str, str]
    """By key: the namespaced value as it was written, or the model's texture that replaces the value."""


def read_display(file: File, model: Document | None, problems: Problems) -> DisplayModel | None:
    root = Node.load(file, Reading(OPEN, problems))
    if not root.present:
        return None
    if fault := _fault(root):
        fault[0].report(BAD_DISPLAY, reason=fault[1])
        return None
    names = [texture_file_name(label(it["name"], "texture")) for it in model.textures] if model else []
    indexed, textures = {str(place): name for place, name in enumerate(names)}, {}
    for key, node in root["textures"].members():
        if ":" in node.value:
            textures[key] = node.value
            continue
        textures[key] = indexed.get(key) or next(iter(names), node.value)
        # With one texture, the fallback cannot be the wrong one.
        if model and key not in indexed and key != "particle" and len(names) != 1:
            node.report(DISPLAY_TEXTURE, key=key)
    return DisplayModel(textures)


def _fault(root: Node) -> tuple[Node, str] | None:
    if not isinstance(root.value, dict):
        return root, tr("it is not a JSON object")
    if root["minecraft:geometry"].present:
        return root["minecraft:geometry"], tr("it is a Bedrock geometry")
    if root["textures"].present and not isinstance(root["textures"].value, dict):
        return root["textures"], tr("'textures' is not an object")
    if root["elements"].present and not isinstance(root["elements"].value, list):
        return root["elements"], tr("'elements' is not a list")
    wrong = (it for it in root["textures"].members() if not isinstance(it[1].value, str))
    return next(((node, tr("the texture '{key}' is not a string", key=key)) for key, node in wrong), None)


class Model:
    """A model is one project file of the plug-in, with each part read when it is first needed."""

    def __init__(
        self, identifier: str, installed: Installed, display: File | None, problems: Problems
    ) -> None:
        self.id, self.installed, self.file = identifier, installed, installed.file
        self.display_file, self.problems = display, problems
        self.untried: Model | None = None
        """Where trials lie over the files, the same model without them."""
        self._clips: dict[str, Clip] = {}

    @cached_property
    def written(self) -> Document | None:
        """As the editor saved it. None for a file that is no project."""
        return read_document(self.file, Reading(OPEN, self.problems))

    @cached_property
    def rig(self) -> ServerRig | None:
        if self.written and self._same_shape and (rig := self._same_shape.rig):
            own = self.written.root
            value = rig.document.root.value | {"animations": own["animations"].value}
            return ServerRig(Document(Node(value, own.source, own.reading)))
        return self.written and ServerRig(as_the_server_reads(self.written, self.installed.converted))

    @cached_property
    def geometry(self) -> Geometry | None:
        return self._same_shape.geometry if self._same_shape else self.rig and self.rig.geometry(self.id)

    @cached_property
    def _same_shape(self) -> "Model | None":
        """The untried model, if only animations differ. So a drag of a key reads no cubes or images again."""
        if not (self.written and self.untried and self.untried.written):
            return None
        own, other = (it.root.value | {"animations": None} for it in (self.written, self.untried.written))
        return self.untried if own == other else None

    @cached_property
    def chains(self) -> list[Chain]:
        return list(read_chains(self.written)) if self.written else []

    @cached_property
    def display(self) -> DisplayModel | None:
        """None without a display JSON that the plug-in can process."""
        return self.display_file and read_display(self.display_file, self.written, self.problems)

    @property
    def animations(self) -> list[str]:
        return list(self.written.animations) if self.written else []

    @cached_property
    def states(self) -> dict[str, str]:
        """State -> the one of `animations` that plays in it. Of two with one name, the last."""
        named = self.written.animations.items() if self.written else ()
        return {state: name for name, node in named if (state := label(node["name"])) in STATES}

    def clip(self, name: str) -> Clip:
        """One of `animations`, as the server bakes it."""
        assert self.rig is not None
        if name not in self._clips:
            self._clips.setdefault(name, baked_clip(self.rig, self.chains, name))
        return self._clips[name]
