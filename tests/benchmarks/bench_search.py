"""The browser with 1,000 subjects: how soon a search answers, and the memory that thumbnails take. Needs Linux.

Run with the arguments of `bonescope`, this file is that application with `browse` in place of the user.
"""

import json
import subprocess
import sys
import time
from pathlib import Path

SUBJECTS = 1000
SEARCHES = ("a", "an", "ani", "animal 7", "animal 77", "", "zoo:", "zzz", "", "动物", "")
_SCREENS = 8


def figures(data):
    from displays import start_display
    from measuring import Figure

    if not start_display(1920, 1080):
        raise RuntimeError("there is no display, and Xvfb is not installed")
    over = ("--vanilla", data.vanilla) if data.vanilla else ()
    call = [sys.executable, __file__, zoo(data.scratch / "zoo"), *over]
    found = json.loads(subprocess.run(call, stdout=subprocess.PIPE, check=True).stdout)
    yield Figure(
        f"the slowest search of {found['subjects']:,} subjects, with painting",
        found["search"],
        "ms of CPU",
        50,
    )
    yield Figure("mobs in view in the default layout, at 1920x1080", found["in view"], "", least=24)
    yield Figure(
        f"the most memory (PSS) while {found['drawn']} thumbnails are drawn", found["memory"], "MB", 350
    )


def zoo(folder):
    """Each entity has its own name and its own texture of 256 by 256."""
    from packs import entity_json, image, turning, write_pack

    files, names = {}, []
    for number in range(SUBJECTS):
        identifier, texture = f"zoo:exotic_animal_of_the_plains_{number}", f"textures/{number}"
        files[f"entity/{number}.json"] = entity_json(identifier=identifier, textures={"default": texture})
        files[f"{texture}.png"] = image((number % 256, number // 4, 128), (256, 256))
        names.append(f"entity.{identifier}.name=Animal 动物 {number}")
    files["texts/en_US.lang"] = "\n".join(names)
    return write_pack(folder, clips={"wave": turning("arm", 45)}, files=files)


def browse(window):
    from driving import has_built_panels, panel, wait_until
    from PySide6.QtCore import QTimer

    workspace, memory, times, made = window.workspace, [], [], set()
    meter = QTimer(interval=100)
    meter.timeout.connect(lambda: memory.append(_megabytes()))
    meter.start()
    wait_until(lambda: workspace.stage.frame and has_built_panels(window))
    workspace.playhead.set_playing(False)
    window.showNormal()
    window.resize(1920, 1080)
    wait_until(lambda: window.viewport.width() > 700)
    window.layouts.reset()
    browser = panel(window, "browser")
    view, bar = browser.subjects, browser.subjects.verticalScrollBar()
    in_view = len(view.in_view())

    browser.pictures.thumbnails.made.connect(lambda kind, identifier, _: made.add((kind, identifier)))
    for screen in range(1, _SCREENS + 1):
        bar.setValue(bar.maximum() * screen // _SCREENS)
        wait_until(lambda: made.issuperset(it[:2] for it in view.in_view(screens=2)))

    for text in SEARCHES:
        started = time.thread_time()
        browser.search.setText(text)
        view.doItemsLayout()
        browser.repaint()
        times.append((time.thread_time() - started) * 1000)
    found = {"subjects": sum(view.counts), "search": max(times), "in view": in_view}
    return found | {"drawn": len(made), "memory": max(memory)}


def _megabytes():
    lines = Path("/proc/self/smaps_rollup").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("Pss:")) * 1024 / 1e6


def _run_job(_):
    from PySide6.QtWidgets import QApplication, QMainWindow

    (window,) = (it for it in QApplication.topLevelWidgets() if isinstance(it, QMainWindow))
    print(json.dumps(browse(window)))
    window.close()
    return 0


if __name__ == "__main__":
    from PySide6.QtWidgets import QApplication

    from bonescope.app.cli import main

    sys.path.insert(0, str(Path(__file__).parent.with_name("support")))
    QApplication.exec = _run_job
    main(sys.argv[1:])
