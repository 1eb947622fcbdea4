"""Animated PNG and WebP. Both keep every colour and alpha as drawn."""

from typing import Any

from PIL import Image

from .footage import Footage
from .formats import Drafts


def write_apng(footage: Footage, drafts: Drafts) -> None:
    _write(footage, drafts, format="PNG")


def write_webp(footage: Footage, drafts: Drafts) -> None:
    # Without losses, `quality` is the effort. Flat texels come out smaller so than with losses.
    # Choosing key frames would encode most frames twice, and nobody seeks in a loop.
    _write(footage, drafts, format="WEBP", lossless=True, quality=40, method=1, kmin=0, kmax=0)


def _write(footage: Footage, drafts: Drafts, **options: Any) -> None:
    draft = drafts(footage.wanted.path)
    first, *rest = map(Image.fromarray, footage.pictures())
    delays = footage.timing.delays(1000)
    duration = delays if rest else delays[0]
    first.save(draft, save_all=True, append_images=rest, duration=duration, loop=0, **options)
