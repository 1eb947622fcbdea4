"""The one icon font that we use.

`qtawesome.icon` would load eleven others too, and on Windows install them all among the user's fonts.
"""

import functools
from pathlib import Path

import qtawesome

FONT_NAME = "materialdesignicons6-webfont"


@functools.cache
def icon_font() -> qtawesome.IconicFont:
    """Its icons are named `mdi6.NAME`. Needs a running application."""
    folder = Path(qtawesome.__file__).with_name("fonts")
    font, names = (next(folder.glob(f"{FONT_NAME}-*.{ending}")).name for ending in ("ttf", "json"))
    return qtawesome.IconicFont(("mdi6", font, names, str(folder)))
