"""The window's panels. Each is a widget that takes the workspace, and is imported when it is first seen."""

from typing import NamedTuple


class PanelSpec(NamedTuple):
    name: str
    """Also its module or package here, which holds the widget as `Panel`."""
    title: str
    place: str
    """left, right, lower right or bottom. Panels in one place are tabs."""


PANELS = (
    PanelSpec("browser", "Browser", "left"),
    PanelSpec("packs", "Packs", "left"),
    PanelSpec("inputs", "Inputs", "right"),
    PanelSpec("outfit", "Outfit", "right"),
    PanelSpec("platform", "Platform", "right"),
    PanelSpec("states", "State graph", "lower right"),
    PanelSpec("inspector", "Inspector", "lower right"),
    PanelSpec("problems", "Problems", "lower right"),
    PanelSpec("timeline", "Timeline", "bottom"),
)
