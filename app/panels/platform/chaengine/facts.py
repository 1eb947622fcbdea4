"""An entry's fields in words. No address keeps its token."""

from collections.abc import Iterator

from .....engine.platforms.chaengine.config import BRIGHTEST, Config
from .....engine.platforms.chaengine.layout import Layout
from .....engine.project.downloads.addresses import without_secrets
from ....text import tr

_LONGEST = 80


def entry_facts(config: Config) -> Iterator[str]:
    for written in filter(None, (config.display, *config.paths, config.default_animation)):
        yield f"{written.field}: {_shortened(without_secrets(written.text))}"
    if config.scale != 1:
        yield f"scale: {config.scale:g}"
    if any(config.position):
        yield tr("position: {numbers} (taken as blocks)", numbers=_numbers(config.position))
    if any(config.rotation):
        yield tr("rotation: {numbers} (taken as degrees)", numbers=_numbers(config.rotation))
    if config.collision:
        yield tr("collision: {numbers} (taken as blocks)", numbers=_numbers(config.collision))
    if config.brightness is not None:
        yield tr("brightness: {level:g} (taken as 0 to {most})", level=config.brightness, most=BRIGHTEST)
    if config.unknown_fields:
        yield tr("Not previewed: {fields}", fields=_shortened(", ".join(config.unknown_fields)))


def closed_files(layout: Layout) -> Iterator[str]:
    for file in layout.encrypted[:3]:
        yield tr("{name} is encrypted and not opened. It may replace any local file.", name=file.name)
    for file in layout.action_projects[:1]:
        yield tr("{name} is not opened. It decides which action plays when.", name=file.name)


def _numbers(numbers: tuple[float, ...]) -> str:
    return ", ".join(f"{it:g}" for it in numbers)


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST // 2]}…{text[-_LONGEST // 2 :]}"
