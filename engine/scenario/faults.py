"""Why a run may not be the one that was meant: files that do not load, and pins that do nothing."""

import contextlib
import re
from collections.abc import Callable, Collection, Iterator
from itertools import chain
from typing import NamedTuple

from ..analysis.explain.explain import controller_uses
from ..diagnostics import Diagnostic, UnreadableFile, nearest
from ..diagnostics.source import JsonPath
from ..language import tr
from ..molang import compile_expression
from ..molang.queries import query_info
from ..molang.rules import OPEN
from ..project import OpenError, Project, SubjectError
from ..runtime import command_mistake, event_command
from ..runtime.inputs.controls import Widget
from ..runtime.inputs.discovery import Inputs
from ..runtime.inputs.driving import ALWAYS_READ
from ..runtime.inputs.supplies import engine_variable
from ..runtime.preview import Preview, build
from ..scene.pins import FORCED, Formula, Pins
from ..scene.spec import SUBJECT, ActorSpec, SceneSpec
from .scenario import Scenario

_QUOTED_NUMBER = re.compile(r"\s*(?:[-+]?[.,]?\d[\d.,]*(?:e[-+]?\d+)?|true|false)\s*", re.IGNORECASE)
_DEFINED = re.compile(r'"identifier"\s*:\s*"([^"\n]+)"|"([^"\n]+)"\s*:')
"""A file defines something under its identifier, or as a key."""


class PinMistake(NamedTuple):
    """A pin mistake is a pin that cannot do what was meant, with a sentence that says why."""

    actor: str
    name: str
    note: str
    is_spare: bool = False
    """It is spelt as the game or the user meant it, and this subject just has no use for it."""

    @property
    def at(self) -> JsonPath:
        """Where a scenario's file has the pin."""
        return ("inputs", self.name) if self.actor == SUBJECT else ("actors", self.actor, "inputs", self.name)


def faults_of(
    scenario: Scenario, project: Project, preview: Preview, worded: Callable[[Diagnostic], str]
) -> list[tuple[JsonPath, str]]:
    """All that makes testing a run pointless, each with its place in the scenario's file."""
    faults: list[tuple[JsonPath, str]] = [(("subject",), worded(it)) for it in load_errors(project, preview)]
    for path, name in scenario.arrangement.subpacks.items():
        offered = (it for pack in project.found if path in ("*", pack.path) for it in pack.manifest.subpacks)
        if not any(name in (it.folder, it.name) for it in offered):
            faults.append((("arrangement",), tr("No pack here has the subpack {name}.", name=name)))
    return [*faults, *((it.at, it.note) for it in pin_mistakes(project, preview)), *command_mistakes(preview)]


def command_mistakes(scene: Preview) -> Iterator[tuple[JsonPath, str]]:
    """Each command and spawn event of the description that cannot work, with its place in a file."""
    for actor in scene.spec.actors:
        preview, at = scene.of_actor(actor.name), () if actor.name == SUBJECT else ("actors", actor.name)
        for text in dict.fromkeys(key.text for key in actor.commands):
            if mistake := command_mistake(preview, text):
                yield (*at, "commands"), f"{text}: {mistake}"
        if actor.spawn_event and (mistake := command_mistake(preview, event_command(actor.spawn_event))):
            yield (*at, "spawn_event"), mistake


def load_errors(project: Project, preview: Preview) -> list[Diagnostic]:
    """Those met in loading and playing `preview`. The project must have played nothing faulty before it."""
    for draw in preview.frame(0.0).draws:  # an image is decoded when it is first used
        _ = [texture.pixels for texture in draw.textures]
    pinned = {name.partition("(")[0] for pins in preview.plan.pins.values() for name in pins}
    errors = errors_about(project, {*_identifiers_in(preview)})
    return [it for it in errors if it.code != "unknown-query" or dict(it.arguments)["name"] not in pinned]


def errors_about(project: Project, identifiers: Collection[str]) -> list[Diagnostic]:
    """The errors so far. A JSON file that does not load counts only if it may define one of `identifiers`."""
    wanted = {it.lower() for it in identifiers}

    def counts(error: Diagnostic) -> bool:
        if error.code != "broken-json" or error.source.file.name == "manifest.json":
            return True
        with contextlib.suppress(UnreadableFile):
            for own, key in _DEFINED.findall(error.source.file.text.lower()):
                if not wanted.isdisjoint([own, key, key.partition(":")[0]]):  # A parent follows a colon.
                    return True
        return False

    errors = [it for it in project.problems() if it.severity == "error"]
    is_missing = any(it.code.startswith("missing-") for it in errors)  # Any broken file may be why.
    return [it for it in errors if is_missing or counts(it)]


def _identifiers_in(preview: Preview) -> Iterator[str]:
    for actor in preview.spec.actors:
        yield from filter(None, (actor.subject, actor.animation, *actor.outfit.items.values()))
        for entity in (part.program.entity for part in preview.plan.parts(actor.name)):
            tables = entity.geometries, entity.animations, entity.particle_effects, entity.sound_effects
            yield from (it.target for table in (*tables, entity.materials) for it in table.values())
            yield from (it.target for _, it in entity.legacy_controllers)
            yield from (it.target for it, _ in entity.render_controllers)
            yield from filter(None, [entity.id])


def lost_trials(project: Project, spec: SceneSpec) -> list[str]:
    """A note for each trial that changes nothing, since its place in the files is gone."""
    lost = (it for it in spec.trials if project.trial_files.place(it) is None)
    places = ((it.file, ".".join(map(str, it.path))) for it in lost)
    return [tr("The trial at {path} has no place in {file}.", path=path, file=file) for file, path in places]


def pin_mistakes(project: Project, scene: Preview) -> list[PinMistake]:
    """Those among the pins that the description gives each of its actors."""
    return [it for actor in scene.spec.actors for it in _mistakes_of(project, scene.of_actor(actor.name))]


def _mistakes_of(project: Project, preview: Preview) -> list[PinMistake]:
    pins, found = preview.actor.pins, []
    formulas = {
        (name, key.value.text) for name in pins for key in pins[name] if isinstance(key.value, Formula)
    }
    facts = [(name, compile_expression(text, OPEN).facts) for name, text in sorted(formulas)]
    used = {name for _, it in facts for name in (*it.queries, *it.all_reads)}
    unread = [name for name in pins if name not in used and not _reads(preview, name)]
    # Pins belong to the subject, so one that only another of its clips reads is no mistake.
    for other in _other_previews(preview.actor, project) if unread else ():
        if not (unread := [name for name in unread if not _reads(other, name) and name not in other.pins]):
            break
    for name in pins:
        if name in unread:
            found.append(_unread(name, preview))
        else:
            found += (PinMistake(preview.name, name, note) for note in _wrong_strings(name, pins, preview))
    for name, it in facts:
        unknown = [key for key, use in it.queries.items() if query_info(use.name) is None]
        unknown += (key for key in it.reads if key.startswith("variable.") and not engine_variable(key))
        found += (
            PinMistake(
                preview.name,
                name,
                tr("{name} follows {other}, which nothing here gives a value.", name=name, other=key),
            )
            for key in unknown
            if key not in pins and not _reads(preview, key)
        )
    return list(dict.fromkeys(found))


def _reads(preview: Preview, name: str) -> bool:
    if name.startswith(FORCED):
        return _states_of(preview, name) is not None
    return name in ALWAYS_READ or any(
        name in it.by_name or it.is_assigned(name) for it in _all_inputs(preview)
    )


def _all_inputs(preview: Preview) -> Iterator[Inputs]:
    return (part.inputs for linked in preview.plan.outfits[preview.name] for part in linked.parts)


def _states_of(preview: Preview, pin: str) -> list[str] | None:
    """Those of the controller that a pin forces, if the subject has it."""
    controllers = (it.node.controller for it in controller_uses(preview))
    return next(([state.name for state in it.states] for it in controllers if FORCED + it.id == pin), None)


def _other_previews(it: ActorSpec, project: Project) -> Iterator[Preview]:
    for clip in chain([None], project.subject(it.subject, it.kind).animations):
        with contextlib.suppress(OpenError, SubjectError):
            yield build(project, SceneSpec((ActorSpec(it.subject, it.kind, clip, outfit=it.outfit),)))


def _unread(name: str, preview: Preview) -> PinMistake:
    problem = tr("Nothing here reads {name}.", name=name)
    meant = nearest(name, preview.inputs.by_name)
    note = tr("{problem} Did you mean '{name}'?", problem=problem, name=meant) if meant else problem
    is_known = query_info(name.partition("(")[0]) or engine_variable(name)
    return PinMistake(preview.name, name, note, bool(is_known) or not (meant or name.startswith("query.")))


def _wrong_strings(name: str, pins: Pins, preview: Preview) -> Iterator[str]:
    for text in (key.value for key in pins[name] if isinstance(key.value, str)):
        if name.startswith(FORCED):
            if (states := _states_of(preview, name)) and text.lower() not in map(str.lower, states):
                yield tr("That controller has no state '{name}'.", name=text)
        elif not _takes_string(name, text, preview):
            yield tr("{name} takes a number, and '{text}' is a string.", name=name, text=text)


def _takes_string(name: str, text: str, preview: Preview) -> bool:
    """By the input's control and the game's type for it, or else by the way that the files use it."""
    widget = next((it.widget for it in preview.controls() if it.name == name), None)
    read = preview.inputs.by_name.get(name)
    kind = read.info.type if read and read.info else "any"
    if widget is Widget.TEXT or kind == "string":
        return True
    if kind in ("bool", "int", "float"):
        return False
    is_compared = any(f"'{text}'" in it.text for it in preview.inputs.expressions)
    return is_compared or (widget is None and not _QUOTED_NUMBER.fullmatch(text))
