"""What the user is looking into: the selection that all panels share, hidden bones, and muted clips."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from ...engine.analysis.bones import BoneRef, Masking
from ...engine.analysis.explain import ControllerUse
from ...engine.runtime import SERVER
from ...engine.runtime.client import ClipNode, ControllerNode, Mixer, NodeKey, node_key
from ...engine.scene import ActorSpec
from .stage import Stage


class AnimationRef(NamedTuple):
    """This names a clip, a controller or one of its states, and outlasts a reload."""

    name: str
    """The entity's short name for it, in lower case."""
    id: str
    state: str | None = None
    is_on_server: bool = False
    """A behaviour pack's controller may have the same names as a resource pack's."""

    @classmethod
    def of(cls, node: ClipNode | ControllerNode, state: int | None = None) -> "AnimationRef":
        if state is None or isinstance(node, ClipNode):
            return cls(*node_key(node))
        return cls(*node_key(node), node.controller.states[state].name)

    @classmethod
    def of_controller(cls, machine: ControllerUse, state: int | None = None) -> "AnimationRef":
        return cls.of(machine.node, state)._replace(is_on_server=machine.part.key == SERVER)

    @property
    def key(self) -> NodeKey:
        return self.name, self.id


class InputRef(NamedTuple):
    """This names an input of the addressed actor."""

    name: str


Selected = BoneRef | AnimationRef | InputRef


class Inspection(QObject):
    """Holds the selection, and what is hidden or muted, until another subject is shown.

    A bone and an animation can be selected together, as one asks what that clip does to this bone.
    """

    changed = Signal()
    selected = Signal()
    """Panels reveal `latest`. It also comes when the same thing is selected again."""
    picked = Signal()
    """A bone was clicked in the viewport."""

    def __init__(self, stage: Stage, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._stage = stage
        self.bone: BoneRef | None = None
        self.animation: AnimationRef | None = None
        self.latest: Selected | None = None
        """What was selected last, of any kind."""
        self.masking = Masking()
        self.mixer = Mixer()
        stage.shown.connect(self._on_shown)

    def select(self, thing: Selected | None) -> None:
        """None lets go of everything. Selecting never changes the scene, nor which panels are in front."""
        before = self.bone, self.animation, self.latest
        self.latest = thing
        if thing is None or isinstance(thing, BoneRef):
            self.bone = thing
        if thing is None or isinstance(thing, AnimationRef):
            self.animation = thing
        if before != (self.bone, self.animation, self.latest):
            self.changed.emit()
        self.selected.emit()

    def pick(self, bone: BoneRef | None) -> None:
        self.select(bone)
        if bone is not None:
            self.picked.emit()

    def related_clips(self) -> list[ClipNode]:
        """Of `latest`: the clip itself, those that a state or controller plays, or that move the bone."""
        return [clip for _, clip in self._related()]

    def moved_bones(self) -> set[BoneRef]:
        """Those that `latest` moves, if it is a clip or a state. A whole controller would light up all."""
        latest = self.latest
        if not isinstance(latest, AnimationRef):
            return set()
        clips = [it for it in self._related() if latest.state is not None or node_key(it[1]) == latest.key]
        return {BoneRef(track.bone.lower(), actor) for actor, node in clips for track in node.clip.tracks}

    def toggle_hidden(self, bone: BoneRef) -> None:
        self._set_masking(self.masking._replace(hidden=self.masking.hidden ^ {bone}))

    def toggle_isolated(self, bone: BoneRef) -> None:
        self._set_masking(self.masking._replace(isolated=None if bone == self.masking.isolated else bone))

    def toggle_muted(self, node: NodeKey) -> None:
        self._set_mixer(self.mixer._replace(muted=self.mixer.muted ^ {node}))

    def toggle_soloed(self, node: NodeKey) -> None:
        self._set_mixer(self.mixer._replace(soloed=self.mixer.soloed ^ {node}))

    def restore(self) -> None:
        """Show every bone, and let every clip reach the pose."""
        self.masking = Masking()
        self._set_mixer(Mixer())

    def forget(self) -> None:
        """For the next subject that is shown. Another pack's player is another one, whatever its name."""
        self.bone = self.animation = self.latest = None
        self.masking, self.mixer = Masking(), Mixer()

    def _related(self) -> Iterator[tuple[str, ClipNode]]:
        """Each with the actor that plays it."""
        latest = self.latest
        if (preview := self._stage.preview) is None:
            return
        for part in preview.parts:
            actor, program = part.id_in(preview.name), part.program
            if isinstance(latest, BoneRef) and latest.actor == actor:
                for node in program.clips:
                    if any(track.bone.lower() == latest.name for track in node.clip.tracks):
                        yield actor, node
            elif isinstance(latest, AnimationRef) and latest.is_on_server == (part.key == SERVER):
                for node in (*program.clips, *program.controllers):
                    if node_key(node) == latest.key:
                        yield from ((actor, clip) for clip in _clips_under(node, latest.state))

    def _set_masking(self, masking: Masking) -> None:
        self.masking = masking
        self.changed.emit()

    def _set_mixer(self, mixer: Mixer) -> None:
        self.mixer = mixer
        if self._stage.preview is not None:
            self._stage.preview.mixer = mixer
            self._stage.refresh()
        self.changed.emit()

    def _on_shown(self, before: ActorSpec | None) -> None:
        choice = self._stage.actor
        if self._stage.is_new_subject(before):
            self.forget()
        elif before and choice and (before.name, before.animation) != (choice.name, choice.animation):
            self.mixer = Mixer()  # a solo of what no longer plays would freeze the new clip
        self._set_mixer(self.mixer)


def _clips_under(top: ClipNode | ControllerNode, state: str | None) -> list[ClipNode]:
    """At any depth, each once. With `state`, only what that state of `top` plays."""
    found = {top: None}
    for node in (pending := [top]):
        if isinstance(node, ControllerNode):
            for own, slots in zip(node.controller.states, node.slots, strict=True):
                if node is not top or state in (None, own.name):
                    pending += (new := dict.fromkeys(it.node for it in slots if it.node not in found))
                    found |= new
    return [node for node in found if isinstance(node, ClipNode)]
