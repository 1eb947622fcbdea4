"""The catalogue as definitions that the runtime can look up."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from ...diagnostics import File, Source
from ...formats import Entry, Kind
from ...project.packs.made_layer import MadeLayer
from ...project.packs.stack import Stack
from ...project.platform import Opened
from .catalogue import Catalogue
from .entities import DRAWN, entity_of, render_controller
from .model import Model
from .names import CROSSBOW_STATES
from .states import DISGUISE, MOB, disguise_controller, mob_controller

_TITLE = "FreeMinecraftModels"


def stack_of(catalogue: Catalogue, opened: Opened) -> Stack:
    """Only the entities are subjects. Their parts lie in a layer below."""

    def entities(kind: Kind) -> Iterator[Entry]:
        for model in catalogue.models.values() if kind is Kind.ENTITY else ():
            yield _entry(kind, model.id, model, lambda it: entity_of(it, catalogue.bow_of(it)))

    own = MadeLayer(_TITLE, entities, opened.problems)
    built_in = [_Parts(catalogue), *opened.stack.built_in]
    return replace(opened.stack, named=[], opened=[own], around=[], built_in=built_in)


class _Parts(MadeLayer):
    def __init__(self, catalogue: Catalogue) -> None:
        super().__init__(f"{_TITLE} (made)", self._shared, catalogue.problems)
        self._models = {model.file: model for model in catalogue.models.values()}
        self._stored: dict[File, list[Entry]] = {}

    def stored_in(self, file: File) -> list[Entry]:
        if (model := self._models.get(file)) and file not in self._stored:
            self._stored[file] = [
                _entry(Kind.CONTROLLER, MOB, model, mob_controller),
                _entry(Kind.CONTROLLER, DISGUISE, model, disguise_controller),
                *(_entry(Kind.CLIP, it, model, partial(Model.clip, name=it)) for it in model.animations),
            ]
        return self._stored.get(file, [])

    def _shared(self, kind: Kind) -> Iterator[Entry]:
        if kind is Kind.GEOMETRY:
            yield from (_entry(kind, it.id, it, lambda it: it.geometry) for it in self._models.values())
        elif kind is Kind.RENDER_CONTROLLER:
            for state in (None, *CROSSBOW_STATES):
                made = render_controller(state, Source(File(DRAWN, bytes)))
                yield Entry(kind, made.id, made.source, lambda _, made=made: made)


def _entry(kind: Kind, identifier: str, model: Model, build: Callable[[Model], object]) -> Entry:
    return Entry(kind, identifier, Source(model.file), lambda _: build(model))
