"""The browser with 1,000 subjects: how soon a search answers, and how many are in view.

Run with the arguments of `bonescope`, this file is that application with `browse` in place of the user.
"""

import json
import subprocess
import sys
import time
from pathlib import Path

SUBJECTS = 1000
SEARCHES = ("a", "an", "ani", "animal 7", "animal 77", "", "zoo:", "zzz", "", "动物", "")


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


def zoo(folder):
    from packs import entity_json, turning, write_pack

    named = {f"zoo:exotic_animal_of_the_plains_{it}": f"Animal 动物 {it}" for it in range(SUBJECTS)}
    files = {f"entity/{at}.json": entity_json(identifier=it) for at, it in enumerate(named)}
    files["texts/en_US.lang"] = "\n".join(f"entity.{it}.name={name}" for it, name in named.items())
    return write_pack(folder, clips={"wave": turning("arm", 45)}, files=files)


def browse(window):
    from driving import has_built_panels, panel, wait_until

    workspace, times = window.workspace, []
    wait_until(lambda: workspace.stage.frame and has_built_panels(window))
    workspace.playhead.set_playing(False)
    window.showNormal()
    window.resize(1920, 1080)
    wait_until(lambda: window.viewport.width() > 700)
    window.layouts.reset()
    browser = panel(window, "browser")
    view = browser.subjects
    in_view = len(view.in_view())
    for text in SEARCHES:
        started = time.thread_time()
        browser.search.setText(text)
        view.doItemsLayout()
        browser.repaint()
        times.append((time.thread_time() - started) * 1000)
    return {"subjects": sum(view.counts), "search": max(times), "in view": in_view}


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
