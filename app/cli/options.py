"""The options that several commands share, and what they open."""

import contextlib
import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ...engine.diagnostics import nearest
from ...engine.language import suggesting, tr
from ...engine.molang import MolangError, compile_expression
from ...engine.molang.names import is_foreign
from ...engine.platform_names import PLATFORMS
from ..settings import Settings
from .assignments import Assignment, AssignmentType, finite_number
from .scenarios import expand_scenario, given_scenario, report_loose, scenario_values
from .terminal import Refusal, problem_line, progress_bar, warn

if TYPE_CHECKING:
    from ...engine.project import Project
    from ...engine.project.arrangement import Arrangement
    from ...engine.project.casting import Outfit
    from ...engine.project.scenario import Scenario
    from ...engine.runtime.preview import Preview

LATEST_TIME = 86_400.0

_STEPS_PER_SLICE = 6000

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


class Number(click.ParamType):
    """A finite number within limits. click's own lets NaN through."""

    name = "number"

    def __init__(self, low: float = -1e9, high: float = 1e9) -> None:
        self._low, self._high = low, high

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        number = finite_number(str(value))
        if number is None or not self._low <= number <= self._high:
            self.fail(
                tr(
                    "{value!r} is not a number from {low:g} to {high:g}",
                    value=value,
                    low=self._low,
                    high=self._high,
                ),
                param,
                ctx,
            )
        return number


@dataclass(frozen=True)
class Sources:
    paths: Sequence[Path]
    vanilla: Path | None
    no_vanilla: bool
    platform: str | None
    subpack: str | None
    allow_network: bool = False
    scenario: "Scenario | None" = field(default_factory=given_scenario)

    @property
    def arrangement(self) -> "Arrangement":
        from ...engine.project.arrangement import Arrangement
        from ...engine.project.downloads import Downloads

        arrangement = self.scenario.arrangement if self.scenario else Arrangement()
        if self.allow_network:
            arrangement = replace(arrangement, downloads=Downloads(any_host=True))
        return replace(arrangement, subpacks={"*": self.subpack}) if self.subpack else arrangement

    @property
    def vanilla_pack(self) -> Path | None:
        """The one that was named, or else the one chosen in the window, if it is still a pack."""
        if self.no_vanilla or self.vanilla:
            return None if self.no_vanilla else self.vanilla
        if not (remembered := Settings().get("vanilla", "")):
            return None
        from ...engine.project import OpenError, open_project

        try:
            open_project([], vanilla=remembered)
        except OpenError as error:
            warn(tr("note: the remembered vanilla pack is not used ({reason})", reason=error))
            return None
        return Path(remembered)

    def open(self) -> "Project":
        from ...engine.project import OpenError, open_project

        vanilla = self.vanilla_pack
        if self.scenario:
            report_loose(self.scenario.loose)
            if self.scenario.needs_vanilla and vanilla is None:
                warn(tr("note: the scenario was saved with a vanilla pack; name yours with --vanilla"))
        try:
            return open_project(
                self.paths, vanilla=vanilla, platform=self.platform, arrangement=self.arrangement
            )
        except OpenError as error:
            raise Refusal(str(error)) from None


@dataclass(frozen=True)
class Scene:
    subject: str | None
    kind: str | None
    animation: str | None
    texture: Path | None
    seed: int
    time: float
    values: Sequence[Assignment]
    formulas: Sequence[Assignment]
    items: Sequence[str]
    skin: Path | None
    slim: bool | None
    holder: str | None
    slot: str | None
    first_person: bool
    scenario: "Scenario | None" = field(default_factory=given_scenario)
    """The one that was named among the paths. The fields above already hold what it says of them."""

    def __post_init__(self) -> None:
        for item in self.formulas:
            try:
                compile_expression(item.text)
            except MolangError as error:
                raise Refusal(f"--set-molang {item.name}: {error}") from None

    @property
    def outfit(self) -> "Outfit":
        from ...engine.project import SubjectError
        from ...engine.project.casting import Outfit, default_slot

        pairs = (written.rpartition("=") for written in self.items)
        items = dict(self.scenario.outfit.items if self.scenario else {}) | {
            slot or default_slot(item if ":" in item else f"minecraft:{item}"): item
            for slot, _, item in pairs
        }
        try:
            return Outfit(items, self.skin, self.slim, self.holder, self.slot)
        except SubjectError as error:
            raise Refusal(str(error)) from None

    def preview(self, project: "Project") -> "Preview":
        from ...engine.project import OpenError, SubjectError
        from ...engine.runtime.inputs.pins import Pins

        it = self._without_what_is_gone(project)
        try:
            preview = project.preview(it.subject, it.kind, it.animation, it.texture, it.seed, it.outfit)
        except (OpenError, SubjectError) as error:
            report_problems(project)
            raise Refusal(str(error)) from None
        if self.scenario:
            preview.pins = Pins({**preview.pins, **self.scenario.pins})
            report_loose(self.scenario.unread_by(preview.inputs))
        self.pin(preview)
        self._replay(preview)
        return preview

    def _without_what_is_gone(self, project: "Project") -> "Scene":
        """What a scenario names may be gone. What an option names must be there."""
        if (scenario := self.scenario) is None or self.subject != scenario.subject:
            return self
        fitted = scenario.fitted_to(project)
        report_loose(fitted.loose[len(scenario.loose) :])
        return replace(
            self,
            subject=fitted.subject,
            kind=fitted.kind if self.kind == scenario.kind else self.kind,
            animation=fitted.animation if self.animation == scenario.animation else self.animation,
            holder=fitted.outfit.holder if self.holder == scenario.outfit.holder else self.holder,
        )

    def _replay(self, preview: "Preview") -> None:
        """A late `time` takes a while to reach."""
        slices = int(self.time * 60 // _STEPS_PER_SLICE)
        with progress_bar(tr("Playing")) if slices else contextlib.nullcontext() as progress:
            for done in range(slices):
                if not preview.catch_up(self.time, _STEPS_PER_SLICE) and progress:
                    progress(done + 1, slices)

    def pin(self, preview: "Preview") -> None:
        if self.first_person:
            preview.set("variable.is_first_person", 1)
        # A value for the whole run replaces keys, so those go first.
        for item in sorted((*self.values, *self.formulas), key=lambda item: item.at is not None):
            if is_foreign(item.name) and not preview.has_open_names:
                raise click.UsageError(
                    tr("{name!r} is not a name such as query.is_baby or variable.x", name=item.name)
                )
            _warn_if_misspelt(item.name, preview)
            if any(item is formula for formula in self.formulas):
                preview.set_expression(item.name, item.text, item.at)
            else:
                _warn_if_not_a_number(item, preview)
                preview.set(item.name, item.value, item.at)


def _warn_if_misspelt(name: str, preview: "Preview") -> None:
    inputs = preview.inputs
    if name not in inputs.by_name and not inputs.is_assigned(name):
        meant = nearest(name, inputs.by_name)
        warn(suggesting(tr("note: nothing here reads {name}", name=name), meant))


def _warn_if_not_a_number(item: Assignment, preview: "Preview") -> None:
    read = preview.inputs.by_name.get(item.name)
    if isinstance(item.value, str) and read and read.info and read.info.type in ("bool", "int", "float"):
        warn(
            tr(
                "note: {name} takes a number, and {text!r} is a string; for Molang use --set-molang",
                name=item.name,
                text=item.text,
            )
        )


def report_problems(project: "Project") -> None:
    """The errors that loading and playing have met so far."""
    for problem in project.problems():
        if problem.severity == "error":
            warn(problem_line(problem))


def grouped(name: str, group: type, *options: Decorator) -> Decorator:
    """Add options to a command, which gets them as one dataclass under `name`.

    A scenario among the paths fills in those that were left out.
    """

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(command)
        def gathered(**given: Any) -> Any:
            own = {it.name: given.pop(it.name) for it in fields(group) if it.name in given}
            own |= scenario_values(own)
            return command(**given, **{name: group(**own)})

        return functools.reduce(lambda inner, option: option(inner), reversed(options), gathered)

    return decorate


def source_options(required: bool = True) -> Decorator:
    path = click.Path(path_type=Path, readable=False)
    return grouped(
        "sources",
        Sources,
        click.argument(
            "paths",
            nargs=-1,
            required=required,
            type=path,
            metavar="PATH..." if required else "[PATH...]",
            callback=expand_scenario,
        ),
        click.option(
            "--vanilla",
            type=path,
            envvar="BONESCOPE_VANILLA",
            show_envvar=True,
            metavar="DIR",
            help="The game's own resource pack, to lie under everything else.",
        ),
        click.option("--no-vanilla", is_flag=True, help="Use none, even if one is remembered."),
        click.option(
            "--platform",
            type=click.Choice(PLATFORMS),
            help="Where the pack is meant to run.",
        ),
        click.option("--allow-network", is_flag=True, help="Download what the files name by address."),
        click.option("--subpack", metavar="NAME", help="Use this subpack, in every pack that has it."),
    )


kind_option = click.option(
    "--kind",
    type=click.Choice(("entity", "attachable", "model", "particle")),
    help="Only subjects of this kind.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
set_option = click.option(
    "--set",
    "values",
    type=AssignmentType(),
    multiple=True,
    metavar="NAME=VALUE",
    help="Pin a query or variable. Repeatable; NAME=VALUE@SECONDS makes a key.",
)

scene_options = grouped(
    "scene",
    Scene,
    click.option("--subject", metavar="ID", help="What to show; needed when there are several."),
    kind_option,
    click.option("--animation", metavar="NAME", help="Play this clip alone: its identifier or short name."),
    click.option("--texture", type=click.Path(path_type=Path), metavar="FILE", help="Draw with this image."),
    click.option("--seed", type=int, default=0, help="For Molang's random numbers."),
    click.option(
        "--time", type=Number(0, LATEST_TIME), default=0.0, metavar="SECONDS", help="The moment to show."
    ),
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
)
