"""Pictures of every panel, menu and dialog, to look over for clipping, colours and wording.

From `tests/`: `python -m art.contact_sheets FOLDER [dark-zh_CN-200 ...]`. Without names, all twelve
combinations of theme, language and scale are made. The window is 1366x768 at either scale.
"""

import itertools
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import window_tour
from displays import start_display
from driving import has_built_panels, pixels_of, seek, settle, wait_until
from PIL import Image, ImageDraw, ImageFont
from PySide6.QtCore import QEventLoop, QTimer

from bonescope.app.languages import LANGUAGES
from bonescope.app.settings import Settings
from bonescope.app.theme import THEMES
from bonescope.app.window.appearance import apply_appearance
from bonescope.app.window.display import start_application
from bonescope.app.window.main_window import MainWindow
from bonescope.app.workspace import Workspace

SCREEN = (1366, 768)
SHEET, GAP, CAPTION = 1500, 8, 14
COMBINATIONS = ["-".join(parts) for parts in itertools.product(THEMES, LANGUAGES, ("100", "200"))]


def stops(window):
    workspace = window.workspace
    window.layouts.switch("debug")
    yield from ((f"empty {name}", it) for name, it in window_tour.panels(window))
    workspace.open_demo()
    settle(workspace)
    workspace.playhead.set_playing(False)
    seek(workspace, 1.5)
    window_tour.select_head(window)
    window.layouts.reset()
    yield from window_tour.panels(window)
    window.layouts.reset()
    yield from window_tour.layouts(window)
    yield from (("menu", it) for _, it in window_tour.menus(window))
    yield from window_tour.dialogs(window)
    yield from window_tour.troubles(window, Path(os.environ["BONESCOPE_HOME"], "faulty"))
    yield from window_tour.platforms(window)


def picture_of(widget):
    QTimer.singleShot(250, (loop := QEventLoop()).quit)  # for what fills itself in
    loop.exec()
    return Image.fromarray(pixels_of(widget.grab().toImage()).astype("uint8"))


def sheets(pictures, scale):
    """Unscaled. Each goes, tallest first, into the highest free place that holds it."""
    side, gap, caption = SHEET * scale, GAP * scale, CAPTION * scale
    made, free = [], []
    for name, picture in sorted(pictures, key=lambda it: -it[1].height):
        width, height = picture.width + gap, picture.height + gap + caption
        if not any(it[3] >= width and it[4] >= height for it in free):
            free.append((len(made), 0, 0, side, side))
            made.append(Image.new("RGB", (side, side), "gray"))
        free.remove(place := min(it for it in free if it[3] >= width and it[4] >= height))
        sheet, y, x, room_x, room_y = place
        free += [
            (sheet, y, x + width, room_x - width, height),
            (sheet, y + height, x, room_x, room_y - height),
        ]
        made[sheet].paste(picture, (x, y + caption))
        ImageDraw.Draw(made[sheet]).text((x, y), name, "yellow", ImageFont.load_default(11 * scale))
    return made


def shoot(folder, combination):
    theme, language, percent = combination.split("-")
    scale = int(percent) // 100
    os.environ |= {"QT_SCALE_FACTOR": str(scale), "BONESCOPE_LANGUAGE": language}
    start_display(SCREEN[0] * scale, SCREEN[1] * scale)
    application = start_application()
    Settings().set("theme", theme)
    apply_appearance(application, Settings())
    window = MainWindow(Workspace(Settings()))
    window.show()
    wait_until(lambda: has_built_panels(window))
    pictures = [(name, picture_of(widget)) for name, widget in stops(window)]
    window.close()
    for number, sheet in enumerate(sheets(pictures, scale), 1):
        sheet.save(folder / f"{combination}-{number}.png", compress_level=1)


def main(folder, *combinations):
    Path(folder).mkdir(parents=True, exist_ok=True)
    if len(combinations) == 1:
        with tempfile.TemporaryDirectory() as home:
            os.environ["BONESCOPE_HOME"] = home
            shoot(Path(folder), *combinations)
        return
    for combination in combinations or COMBINATIONS:  # Qt takes its scale once
        subprocess.run([sys.executable, "-m", "art.contact_sheets", folder, combination], check=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
