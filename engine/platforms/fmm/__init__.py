"""FreeMinecraftModels, a Java server plug-in that shows Blockbench projects as entities and items."""

from collections.abc import Callable, Iterable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from ...project.library import Library
from ...project.packs.stack import Stack
from ...project.platform import Opened, Platform
from ...runtime.client.program import Program
from ...scene.spec import ActorSpec
from .layout import full_path, plugin_folder_of, plugin_folders

if TYPE_CHECKING:
    from .catalogue import Catalogue


class FreeMinecraftModels(Platform):
    """This platform shows each model as an entity that plays as the server does."""

    name = "fmm"
    title = "FreeMinecraftModels"

    @classmethod
    def recognises(cls, opened: Opened) -> bool:
        """By the plug-in's folders, or by its own format. A plain `.bbmodel` could be for anything."""
        if any(map(_is_installed_or_converted, opened.lone_files)):
            return True
        # A stray model in a Bedrock pack must not hide the pack.
        is_a_pack = any(pack.manifest.version for pack in opened.stack.opened)
        for root, tree in opened.trees.items():
            plugins = plugin_folders(root, tree)
            if is_a_pack and any(folder.lower().endswith("/freeminecraftmodels") for folder in plugins):
                return True
            if not is_a_pack and (plugins or any(name[-8:].lower() == ".fmmodel" for name in tree)):
                return True
        return False

    @cached_property
    def catalogue(self) -> "Catalogue":
        from .catalogue import Catalogue

        return Catalogue(self.opened)

    def over(self, opened: Opened) -> Platform:
        tried = type(self)(opened, self.options)
        for identifier, model in tried.catalogue.models.items():
            model.untried = self.catalogue.models.get(identifier)
        return tried

    def stack(self) -> Stack:
        from .entities import stack_of

        return stack_of(self.catalogue, self.opened)

    def as_played(self, actor: ActorSpec) -> ActorSpec:
        from .held import with_bow_states

        return with_bow_states(actor, self.catalogue)

    def adapted(self, program: Program, actor: ActorSpec) -> Program:
        from ..holding import holding
        from .entities import as_on_the_server
        from .held import item_model

        model = self.catalogue.models.get(program.entity.id)
        return (
            as_on_the_server(program, model)
            if model
            else holding(program, partial(item_model, self.catalogue))
        )

    def checks(self, library: Library) -> Iterable[Callable[[], object]]:
        from .checks import check_work

        return check_work(self.catalogue)


def _is_installed_or_converted(file: Path) -> bool:
    suffix = file.suffix.lower()
    return suffix == ".fmmodel" or (suffix == ".bbmodel" and plugin_folder_of(full_path(file)) is not None)
