"""The options that say what to open, and opening it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import click

from ...engine.diagnostics import nearest
from ...engine.language import suggesting, tr
from ...engine.opening import open_project
from ...engine.platforms import PLATFORMS
from ...engine.project import DAMAGED_VANILLA, Arrangement, Downloads, OpenError, Project
from ...engine.scenario import Scenario
from ..game_folders import installed_vanilla
from ..settings import Settings
from ..text import problem_line
from .options import PATH, Decorator, option_group
from .scenarios import expand_scenario, given_scenario, report_loose
from .terminal import Refusal, warn


@dataclass(frozen=True)
class Sources:
    """These are the paths and options that say what a command opens."""

    paths: Sequence[Path]
    vanilla: Path | None
    no_vanilla: bool
    platform: str | None
    subpack: str | None
    allow_network: bool = False
    scenario: Scenario | None = field(default_factory=given_scenario)

    @property
    def arrangement(self) -> Arrangement:
        arrangement = self.scenario.arrangement if self.scenario else Arrangement()
        if self.allow_network:
            arrangement = replace(arrangement, downloads=Downloads(any_host=True))
        return replace(arrangement, subpacks={"*": self.subpack}) if self.subpack else arrangement

    @cached_property
    def vanilla_pack(self) -> Path | None:
        return vanilla_pack(self.vanilla, self.no_vanilla)

    def open(self) -> Project:
        vanilla = self.vanilla_pack
        if self.scenario:
            report_loose(self.scenario.loose)
            if self.scenario.needs_vanilla and vanilla is None:
                warn(tr("note: the scenario was saved with a vanilla pack; name yours with --vanilla"))
        try:
            project = open_project(
                self.paths, vanilla=vanilla, platform=self.platform, arrangement=self.arrangement
            )
        except OpenError as error:
            raise Refusal(str(error)) from None
        subpacks = (it for pack in project.found for it in pack.manifest.subpacks)
        offered = {name for it in subpacks for name in (it.folder, it.name)}
        if self.subpack and self.subpack not in offered:
            note = tr("note: no pack here has the subpack {name}", name=self.subpack)
            warn(suggesting(note, nearest(self.subpack, offered)))
        return project


def report_problems(project: Project) -> None:
    """The errors met so far, and any damage to the vanilla pack, which may change what is played."""
    for problem in project.problems():
        if problem.severity == "error" or problem.kind is DAMAGED_VANILLA:
            warn(problem_line(problem))


def vanilla_pack(named: Path | None, no_vanilla: bool) -> Path | None:
    """The one that was named, or the one chosen in the window if it is still a pack, or the game's."""
    if no_vanilla:
        return None
    if named or not (remembered := Settings().get("vanilla", "")):
        return named or installed_vanilla()
    try:
        open_project([], vanilla=remembered)
    except OpenError as error:
        warn(tr("note: the remembered vanilla pack is not used ({reason})", reason=error))
        return installed_vanilla()
    return Path(remembered)


def nothing_in(path: Path) -> Refusal:
    return Refusal(tr("{path}: there is no pack, model or animation here", path=path))


vanilla_option = click.option(
    "--vanilla",
    type=PATH,
    envvar="BONESCOPE_VANILLA",
    show_envvar=True,
    metavar="DIR",
    help="The game's own resource pack, to lie under everything else.",
)
no_vanilla_option = click.option(
    "--no-vanilla", is_flag=True, help="Use none, even if one is remembered or installed."
)


def source_options(required: bool = True) -> Decorator:
    metavar = "PATH..." if required else "[PATH...]"
    return option_group(
        "sources",
        Sources,
        click.argument(
            "paths", nargs=-1, required=required, type=PATH, metavar=metavar, callback=expand_scenario
        ),
        vanilla_option,
        no_vanilla_option,
        click.option("--platform", type=click.Choice(PLATFORMS), help="Where the pack is meant to run."),
        click.option("--allow-network", is_flag=True, help="Download what the files name by address."),
        click.option("--subpack", metavar="NAME", help="Use this subpack, in every pack that has it."),
    )
