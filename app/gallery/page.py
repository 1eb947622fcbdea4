"""A gallery's web page. It needs no network, and whatever a pack has named stays text."""

import base64
import hashlib
import itertools
import re
from collections.abc import Sequence
from html import escape
from pathlib import Path
from urllib.parse import quote

from ...engine.language import tr
from ..export.formats import format_of
from ..text import KIND_TITLES
from .request import CardResult

PAGE = "index.html"

_MARK = '<meta name="generator" content="Bonescope gallery">'
_STYLE = """
:root { color-scheme: light dark; --paper: #f6f7f9; --tile: #d5d9e0; --ink: #1b1e24; --faint: #4d5563;
  --red: #a3121d }
@media (prefers-color-scheme: dark) {
  :root { --paper: #1b1e24; --tile: #454c5a; --ink: #e8eaee; --faint: #b9c0cc; --red: #ffb0b0 } }
body { margin: 0 24px 24px; font: 15px/1.35 system-ui, sans-serif;
  background: var(--paper); color: var(--ink) }
header { position: sticky; top: 0; display: flex; flex-wrap: wrap; gap: 4px 16px; align-items: baseline;
  padding: 12px 0; background: var(--paper) }
h1 { margin: 0; font-size: 22px } h2 { font-size: 17px } h1, figure { overflow-wrap: anywhere }
input { margin-left: auto; padding: 6px 10px; font: inherit }
section > div { display: grid; gap: 16px 12px;
  grid-template-columns: repeat(auto-fill, minmax(min(var(--width), 100%), 1fr)) }
figure { margin: 0; text-align: center }
img, video, .blank { display: grid; place-items: center; width: 100%; height: auto;
  aspect-ratio: var(--shape); border-radius: 6px; background: var(--tile) }
figcaption { margin-top: 4px } small { display: block } small, .blank, header span { color: var(--faint) }
.failed { color: var(--red) } [hidden] { display: none }
"""
_SCRIPT = """
const search = document.querySelector("input");
search.hidden = false;
search.addEventListener("input", () => {
  const words = search.value.toLowerCase().split(/\\s+/);
  for (const figure of document.querySelectorAll("figure"))
    figure.hidden = !words.every(word => figure.textContent.toLowerCase().includes(word));
  for (const section of document.querySelectorAll("section"))
    section.hidden = !section.querySelector("figure:not([hidden])");
});
"""


def page(title: str, results: Sequence[CardResult], size: tuple[int, int], notes: Sequence[str]) -> str:
    digest = base64.b64encode(hashlib.sha256(_SCRIPT.encode()).digest()).decode()
    policy = f"default-src 'none'; img-src 'self' file:; media-src 'self' file:; script-src 'sha256-{digest}'"
    search, count = escape(tr("Search")), sum(it.file is not None for it in results)
    lines = [
        f'<!doctype html>\n<meta charset="utf-8">\n{_MARK}',
        f"""<meta http-equiv="Content-Security-Policy" content="{policy}; style-src 'unsafe-inline'">""",
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(title)}</title>",
        f"<style>:root {{ --width: {max(size[0] * 3 // 4, 128)}px; --shape: {size[0]} / {size[1]} }}",
        f"{_STYLE}</style>",
        f"<header><h1>{escape(title)}</h1><span>{escape(tr('Pictures: {count}', count=count))}</span>",
        f'<input type="search" hidden placeholder="{search}" aria-label="{search}"></header>',
    ]
    for kind, own in itertools.groupby(results, lambda it: it.card.kind):
        lines += [
            f"<section><h2>{escape(tr(KIND_TITLES[kind]))}</h2><div>",
            *map(_figure, own),
            "</div></section>",
        ]
    lines += [f"<p>{escape(note)}</p>" for note in notes]
    return "\n".join([*lines, f"<script>{_SCRIPT}</script>\n"])


def _figure(result: CardResult) -> str:
    card, file, remark, failed = result
    if file is None:
        shown = f'<div class="blank{" failed" * failed}">{escape(remark)}</div>'
    else:
        address, name = quote(file), escape(f"{card.subject} {card.detail}".strip())
        if format_of(Path(file).suffix).is_video:
            shown = f'<video src="{address}" aria-label="{name}" controls autoplay loop muted></video>'
        else:
            picture = f'<img src="{address}" alt="{name}" title="{escape(remark)}" loading="lazy">'
            shown = f'<a href="{address}">{picture}</a>'
    title, *beneath = map(_breakable, filter(None, (card.name, card.subject, card.detail)))
    caption = title + "".join(f" <small>{it}</small>" for it in beneath)
    return f"<figure>{shown}<figcaption>{caption}</figcaption></figure>"


def _breakable(name: str) -> str:
    """A long identifier wraps between its words."""
    return "<wbr>".join(map(escape, re.split(r"(?<=[:._/])(?=\w)", name)))
