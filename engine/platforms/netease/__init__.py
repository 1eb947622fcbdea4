"""NetEase's China edition: what an add-on's scripts add to entities, and the multi-joint player.

Everything that is opened is asked whether it is one, so the rest of the package is imported only if so.
"""

import contextlib
import itertools
import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from ...diagnostics import Diagnostic, File, UnreadableFile
from ...formats import Entry
from ...language import marked
from ...project.files.disk import disk_file
from ...project.library import Library
from ...project.packs.stack import Stack
from ...project.platform import Opened, Platform
from ...runtime.client.program import Program
from ...scene.spec import ActorSpec
from .queries import OWN_QUERIES, with_answers

if TYPE_CHECKING:
    from .addon import AddOn

_TELLTALE_FILES = ("modMain.py", "netease_models.json")
_TELLTALE_FOLDERS = ("netease_items_", "netease_blocks/")
_TELLTALE_TEXT = re.compile(r"extraClientApi|CreateActorRender|RebuildPlayerRender|q(?:uery)?\.mod\.")
_NEWER_MANIFEST = re.compile(r'"format_version"\s*:\s*[1-9]')
"""The international game also once had a `pack_manifest.json`, but only in format 0."""
_MOST_SNIFFED = 60


class NetEase(Platform):
    """This platform applies an add-on's script calls, and checks the player's model."""

    name = "netease"
    title = marked("NetEase")
    lone_suffixes = (".py",)
    added_queries = OWN_QUERIES
    any_fallback = True
    scenario_options = ("added", "switched_off", "switched_on", "model", "answers")

    @classmethod
    def recognises(cls, opened: Opened) -> bool:
        files = [pair for tree in opened.trees.values() for pair in tree.items()]
        if any(
            path.endswith(_TELLTALE_FILES) or any(it in path for it in _TELLTALE_FOLDERS) for path, _ in files
        ):
            return True
        return (
            _any_holds(_NEWER_MANIFEST, (file for path, file in files if path.endswith("pack_manifest.json")))
            or _any_holds(_TELLTALE_TEXT, script_files(opened).values())
            or _any_holds(_TELLTALE_TEXT, (file for path, file in files if "_controllers/" in path))
        )

    @cached_property
    def addon(self) -> "AddOn":
        from .addon import AddOn

        return AddOn(self.opened, script_files(self.opened), self.options)

    def over(self, opened: Opened) -> Platform:
        twin = NetEase(opened, self.options)
        twin.addon = self.addon.over(opened)
        return twin

    def stack(self) -> Stack:
        return self.addon.stack()

    def refuses(self, entry: Entry) -> bool:
        return self.addon.refusals.refuses(entry)

    def as_played(self, actor: ActorSpec) -> ActorSpec:
        from .firing import with_fired_calls

        return with_fired_calls(actor, self.addon)

    def adapted(self, program: Program, actor: ActorSpec) -> Program:
        from .firing import rebuilt

        return with_answers(rebuilt(program, actor, self.addon), self.addon.injections.defaults)

    def reviewed(self, problem: Diagnostic) -> Diagnostic | None:
        from .checks import reviewed

        return reviewed(problem, self.addon)

    def checks(self, library: Library) -> Iterable[Callable[[], object]]:
        from .checks import check_work

        return check_work(self.addon)


def script_files(opened: Opened) -> dict[str, File]:
    found = {
        f"{index}/{root.name}/{path}": file
        for index, (root, tree) in enumerate(opened.trees.items())
        for path, file in tree.items()
        if path.endswith(".py")
    }
    return found | {
        path.absolute().as_posix(): disk_file(path) for path in opened.lone_files if path.suffix == ".py"
    }


def _any_holds(pattern: re.Pattern[str], files: Iterable[File]) -> bool:
    for file in itertools.islice(files, _MOST_SNIFFED):
        with contextlib.suppress(UnreadableFile):
            if pattern.search(file.text):
                return True
    return False
