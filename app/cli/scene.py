"""The options that say what to show and with which inputs, and making that preview."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import click

from ...engine.language import tr
from ...engine.molang import OPEN, MolangError, compile_expression, is_foreign
from ...engine.project import OpenError, Project, SubjectError, default_slot
from ...engine.runtime import Preview, add_beside, build, event_command, place_for_target, play_command
from ...engine.scenario import Scenario, command_mistakes, lost_trials, pin_mistakes
from ...engine.scene import MOUNT, RIDER, TARGET, CommandKey, SceneSpec
from .options import (
    SECONDS,
    Assignment,
    AssignmentType,
    Decorator,
    TimedType,
    kind_option,
    option_group,
    set_option,
)
from .scenarios import given_scenario
from .sources import report_problems
from .terminal import Refusal, progress_bar, warn

_STEPS_PER_SLICE = 6000


@dataclass(frozen=True)
class SceneOptions:
    """These are the options as they were typed, which lie over a scenario's description."""

    subject: str | None
    kind: str | None
    animation: str | None
    base_pose: bool | None
    texture: Path | None
    seed: int | None
    time: float
    values: Sequence[Assignment]
    formulas: Sequence[Assignment]
    items: Sequence[str]
    skin: Path | None
    slim: bool | None
    holder: str | None
    slot: str | None
    first_person: bool
    beside: Sequence[str]
    riders: Sequence[str]
    mount: str | None
    enemy: str | None
    commands: Sequence[tuple[float, str]]
    events: Sequence[tuple[float, str]]
    plays: Sequence[tuple[float, str]]
    spawn_event: str | None
    server: bool | None
    scenario: Scenario | None = field(default_factory=given_scenario)
    """The one that was named among the paths."""

    def __post_init__(self) -> None:
        for item in self.formulas:
            try:
                compile_expression(item.text, OPEN)
            except MolangError as error:
                raise Refusal(f"--set-molang {item.name}: {error}") from None
        given: dict[tuple[str, float | None], tuple[bool, float | str]] = {}
        for item in (*self.values, *self.formulas):
            meaning = any(item is formula for formula in self.formulas), item.value
            if given.setdefault((item.name, item.at), meaning) != meaning:
                raise Refusal(tr("'{name}' is given twice.", name=item.name))

    def spec(self, slot_for: Callable[[str], str] = default_slot) -> SceneSpec:
        """The scenario's description, or an empty one, with the options over it. `complete` adds the rest."""
        spec = self.scenario.spec if self.scenario else SceneSpec()
        if self.subject not in (None, spec.subject.subject):  # What suited the other subject goes.
            outfit = replace(spec.subject.outfit, holder=None, slot=None)
            spec = spec.changed(subject=self.subject, kind="", animation=None, texture=None, outfit=outfit)
            spec = spec.changed(spawn_event=None, branches={})
        try:
            return self.over(spec.changed(**_given(kind=self.kind)), slot_for)
        except SubjectError as error:
            raise Refusal(str(error)) from None

    def over(self, spec: SceneSpec, slot_for: Callable[[str], str]) -> SceneSpec:
        """A description, with the clip, the outfit and the seed that were given. Raises `SubjectError`."""
        skin, texture = (it and (it.absolute() if it.exists() else it) for it in (self.skin, self.texture))
        worn = _given(skin=skin, slim=self.slim, holder=self.holder, slot=self.slot)
        outfit = replace(spec.subject.outfit, **worn)
        for written in self.items:
            slot, _, item = written.rpartition("=")
            outfit = outfit.with_item(slot or slot_for(item if ":" in item else f"minecraft:{item}"), item)
        spec = spec.changed(outfit=outfit, **_given(animation=self.animation, texture=texture))
        spec = spec.changed(**_given(base_pose=self.base_pose))
        spec = spec.changed(commands=(*spec.subject.commands, *self.command_keys))
        spec = spec.changed(spawn_event=self.spawn_event, branches={}) if self.spawn_event else spec
        return replace(spec, **_given(seed=self.seed, server=self.server))

    @property
    def command_keys(self) -> list[CommandKey]:
        events = ((time, event_command(name)) for time, name in self.events)
        plays = ((time, play_command(name)) for time, name in self.plays)
        return [CommandKey(*it) for it in (*self.commands, *events, *plays)]

    def preview(self, project: Project) -> Preview:
        try:
            preview = build(project, self.spec(project.slot_for))
            self.complete(preview)
        except (OpenError, SubjectError) as error:
            report_problems(project)
            raise Refusal(str(error)) from None
        if (self.holder or self.slot) and preview.program.item_slot is None:
            warn(tr("note: --holder and --slot are for an attachable; --equip gives an entity one"))
        if self.base_pose and preview.actor.animation is None:
            warn(tr("note: --base-pose is for a clip that plays alone; --animation names one"))
        options = {item.name for item in (*self.values, *self.formulas)}
        for mistake in pin_mistakes(project, preview):
            if mistake.name in options and not mistake.is_spare:
                report_problems(project)
                raise Refusal(mistake.note)
            warn(tr("note: {note}", note=mistake.note))
        for note in lost_trials(project, preview.spec):
            warn(tr("note: {note}", note=note))
        for _, mistake in command_mistakes(preview):
            if self.command_keys or self.spawn_event:
                report_problems(project)
                raise Refusal(mistake)
            warn(tr("note: {note}", note=mistake))
        if not preview.spec.server and (self.events or self.commands or self.spawn_event):
            warn(tr("note: the server is off, so only playanimation has an effect; --server switches it on"))
        self._replay(preview)
        return preview

    def _replay(self, preview: Preview) -> None:
        """A late `time` takes a while to reach."""
        slices = int(self.time * 60 // _STEPS_PER_SLICE)
        with progress_bar(tr("Playing")) if slices else contextlib.nullcontext() as progress:
            for done in range(slices):
                if not preview.catch_up(self.time, _STEPS_PER_SLICE) and progress:
                    progress(done + 1, slices)

    def complete(self, preview: Preview) -> None:
        """Add the pins and the other actors that the options give. Raises `SubjectError`."""
        if self.first_person:
            preview.set("variable.is_first_person", 1)
        # A value for the whole run replaces keys, so those go first.
        for item in sorted((*self.values, *self.formulas), key=lambda item: item.at is not None):
            if is_foreign(item.name) and not preview.has_open_names:
                raise click.UsageError(
                    tr("{name!r} is not a name such as query.is_baby or variable.x", name=item.name)
                )
            if any(item is formula for formula in self.formulas):
                try:
                    preview.set_expression(item.name, item.text, item.at)
                except MolangError as error:  # a name that this subject cannot have
                    raise Refusal(f"--set-molang {item.name}: {error}") from None
            else:
                preview.set(item.name, item.value, item.at)
        roles = [(self.mount, MOUNT), *((it, RIDER) for it in self.riders), (self.enemy, TARGET)]
        for subject, role in roles:
            if subject is not None:
                _add_in_role(preview, subject, role)
        for subject in self.beside:
            add_beside(preview, subject)


def _add_in_role(preview: Preview, subject: str, role: str) -> None:
    """A seat places a rider and a mount. A target stands ahead, in reach, and faces the subject."""
    name, place = add_beside(preview, subject).name, {"position": (0.0, 0.0, 0.0)}
    if role == TARGET:
        place = {"position": place_for_target(preview, name), "yaw": 180.0}
    preview.spec = preview.spec.changed(name, role=role, **place)


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _timed(option: str, metavar: str, help: str) -> Decorator:
    return click.option(option, f"{option[2:]}s", type=TimedType(), multiple=True, metavar=metavar, help=help)


scene_options = option_group(
    "scene",
    SceneOptions,
    click.option("--subject", metavar="ID", help="What to show; needed when there are several."),
    kind_option,
    click.option("--animation", metavar="NAME", help="Play this clip alone: its identifier or short name."),
    click.option(
        "--base-pose/--no-base-pose",
        default=None,
        help="Keep the entity's still set-up clips under that clip.",
    ),
    click.option("--texture", type=click.Path(path_type=Path), metavar="FILE", help="Draw with this image."),
    click.option("--seed", type=int, help="For Molang's random numbers."),
    click.option("--time", type=SECONDS, default=0.0, metavar="SECONDS", help="The moment to show."),
    set_option,
    click.option(
        "--set-molang",
        "formulas",
        type=AssignmentType(),
        multiple=True,
        metavar="NAME=MOLANG",
        help="Like --set, with an expression that is evaluated in every frame.",
    ),
    click.option(
        "--equip", "items", multiple=True, metavar="[SLOT=]ITEM", help="Hold or wear an item. Repeatable."
    ),
    click.option(
        "--skin", type=click.Path(path_type=Path), metavar="FILE", help="The player's or holder's image."
    ),
    click.option("--slim/--wide", default=None, help="The player's arms; otherwise they follow the skin."),
    click.option("--holder", metavar="ID", help="The entity that an attachable is shown on."),
    click.option("--slot", metavar="SLOT", help="Where an attachable is worn."),
    click.option("--first-person", is_flag=True, help="See it through the player's eyes."),
    click.option(
        "--beside", multiple=True, metavar="ID", help="Stand another subject beside it. Repeatable."
    ),
    click.option("--rider", "riders", multiple=True, metavar="ID", help="Seat an entity on it. Repeatable."),
    click.option("--mount", metavar="ID", help="Seat it on an entity."),
    click.option("--enemy", metavar="ID", help="Give it a target, within reach."),
    _timed("--command", "TEXT[@SECONDS]", help="Run a command as the subject. Repeatable."),
    _timed("--event", "NAME[@SECONDS]", help="Fire one of its events. Repeatable."),
    _timed("--play", "ANIMATION[@SECONDS]", help="Play a clip over it, as playanimation does. Repeatable."),
    click.option("--spawn-event", metavar="NAME", help="Spawn it with this event."),
    click.option(
        "--server/--no-server", default=None, help="Whether the behaviour pack runs.  [default: it does]"
    ),
)
