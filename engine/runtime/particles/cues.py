"""Which effects a subject can start, and the inputs that they add to it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ...diagnostics import Code, nearest
from ...diagnostics.source import name_in
from ...model.action import Particle
from ...model.effect import ITSELF, Effect
from ...model.texture import PLAIN, Texture
from ..definitions import Definitions
from ..inputs.discovery import Input, Inputs, Role
from ..nodes import ClipNode, ControllerNode
from ..program import Program
from . import variables
from .atlas import stand_in_for_atlas

UNLINKED_EFFECT = Code(
    "unlinked-effect",
    "note",
    "no open particle effect is called '{name}', so it is skipped",
    "open its file together with the model",
)

Node = ClipNode | ControllerNode


class Cue(NamedTuple):
    """One key, or one entry of a state, that starts an effect."""

    name: str
    effect: Effect
    action: Particle
    actor: int
    """0 is the subject, and its companions follow."""


class Repertoire:
    def __init__(self, program: Program) -> None:
        self.definitions = program.definitions
        self.cues: dict[tuple[Node | None, Particle], Cue] = {}
        self.subject: Cue | None = None
        """The effect, where that is the subject."""
        for actor, own in enumerate(program.clients):
            for node, action in own.actions():
                if isinstance(action, Particle) and (effect := _effect_of(own, action)):
                    self.cues[node, action] = Cue(action.effect, effect, action, actor)
        itself = program.entity.particle_effects.get(ITSELF)
        if itself and (effect := self.definitions.find_effect(itself.target)):
            action = Particle(effect.id, itself.source, bound=False)
            self.subject = self.cues[None, action] = Cue(effect.id, effect, action, 0)
        self._textures: dict[Effect, Texture] = {}

    def effects(self) -> list[Effect]:
        """With those that their events start."""
        found = list(dict.fromkeys(cue.effect for cue in self.cues.values()))
        for effect in found:
            started = (self.definitions.find_effect(spawn.effect.target) for spawn in effect.spawns)
            found += [it for it in dict.fromkeys(started) if it and it not in found]
        return found

    def texture(self, effect: Effect) -> Texture:
        if effect not in self._textures:
            self._textures[effect] = texture_of(effect, self.definitions)
        return self._textures[effect]

    def add_inputs(self, inputs: Inputs, height: float = 0.0) -> None:
        """The queries that effects read, and all that an effect which is the subject leaves unset."""
        scripts = [cue.action.script for cue in self.cues.values() if cue.action.script]
        expressions = [*scripts, *(it for effect in self.effects() for it in effect.expressions)]
        asked = {key for it in expressions for key in it.facts.queries} - variables.STRUCT_QUERIES.keys()
        found = inputs.read_by(it.facts for it in expressions if not asked.isdisjoint(it.facts.queries))
        simulated = inputs.read_by(it.simulation.facts for it in found.values() if it.simulation)
        added = simulated | {name: item for name, item in found.items() if name in asked}
        for name in added.keys() & variables.QUERY_MEMBERS.keys():
            added[name] = replace(added[name], idle=variables.QUERY_MEMBERS[name])
        if self.subject:
            added |= {it.name: it for it in _unset_variables(self.subject.effect)}
            name = variables.EMITTER_HEIGHT
            added[name] = Input(name, Role.SENSED, height, variables.supplied_variable(name))
            inputs.expressions += tuple(expressions)
        inputs.by_name = dict(sorted((added | inputs.by_name).items()))


def texture_of(effect: Effect, definitions: Definitions) -> Texture:
    if effect.texture is None:
        return PLAIN
    return stand_in_for_atlas() if effect.uses_atlas else definitions.texture(effect.texture)


def _effect_of(program: Program, action: Particle) -> Effect | None:
    """An entity declares its effects, and the checks say which it lacks. A model links or names them."""
    definitions, name = program.definitions, action.effect.lower()
    if program.entity.id:
        declared = program.entity.particle_effects.get(name)
        return definitions.find_effect(declared.target) if declared else None
    files = definitions.effect_files()
    linked = name_in(action.file or "").lower()
    for identifier, file in files.items():
        if file.name.lower() == linked:
            return definitions.find_effect(identifier)
    for identifier, file in sorted(files.items(), key=lambda pair: pair[0].lower() != name):
        full = identifier.lower()
        if name in (full, full.partition(":")[2], file.name.lower().partition(".")[0]):
            return definitions.find_effect(identifier)
    definitions.problems.report(UNLINKED_EFFECT, action.source, nearest(name, files), name=action.effect)
    return None


def _unset_variables(effect: Effect) -> Iterator[Input]:
    expressions = effect.expressions
    known = {name for it in expressions for name in it.facts.writes}
    known |= {*effect.curves, *variables.BUILT_IN, *variables.OLD_SPELLINGS}
    optional = {name for it in expressions for name in it.facts.optional_reads}
    needed = {name for it in expressions for name in it.facts.reads}
    for name in needed | optional:
        if not any(f"{name}.".startswith(f"{other}.") or other.startswith(f"{name}.") for other in known):
            info = variables.supplied_variable(name)
            if name in needed and (info or name not in optional):
                yield Input(name, Role.SENSED, variables.idle_value(name), info)
            else:
                yield Input(name, Role.OPTIONAL, None, None)
