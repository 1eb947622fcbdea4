"""Tries a built app as a user would have it: `python packaging/smoke_test.py dist/Bonescope`.

It is copied far from the checkout, into a folder with a space and Chinese in its name, and runs with nothing
on its PATH. The window needs a display.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

_PATIENCE_SECONDS = 300
_PLAYING_SECONDS = 3
_HIDDEN_VARIABLES = ("PYTHON", "VIRTUAL_ENV", "BONESCOPE_", "LD_LIBRARY_PATH", "QT_")
_LEAST_PICTURE_BYTES = 1500
"""A picture of nothing is far smaller."""


class Trial:
    def __init__(self, app: Path, scratch: Path) -> None:
        self.folder, self.home = scratch, scratch / "home"
        self.app = shutil.copytree(app, scratch / app.name, symlinks=True)
        self.programs = self.app / "Contents" / "MacOS" if sys.platform == "darwin" else self.app
        shipped = next(self.app.glob("**/bonescope/resources/demo")).parent
        self.demo = shutil.copytree(shipped / "demo", scratch / "资源包")
        self.examples = shipped / "examples"
        kept = {name: value for name, value in os.environ.items() if not name.startswith(_HIDDEN_VARIABLES)}
        self.environment = kept | {"PATH": "", "BONESCOPE_HOME": str(self.home), "BONESCOPE_LANGUAGE": "en"}

    def run(self, *arguments: object) -> str:
        words = [str(it) for it in (self.programs / "bonescope", *arguments)]
        done = subprocess.run(
            words, cwd=self.folder, env=self.environment, capture_output=True, timeout=_PATIENCE_SECONDS
        )
        output, errors = (it.decode(errors="replace") for it in (done.stdout, done.stderr))
        require(not done.returncode and "Traceback" not in errors, f"{words}\n{output}{errors}")
        return output


def require(holds: object, complaint: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {complaint}")


def require_picture(path: Path) -> None:
    require(path.is_file() and path.stat().st_size > _LEAST_PICTURE_BYTES, f"{path} is missing or blank")


def commands(trial: Trial) -> None:
    require(trial.run("--version").startswith("Bonescope "), "there is no version")
    require("gallery" in trial.run("--help"), "a command is missing")
    require(trial.run("eval", "math.sqrt(49)").strip() == "7", "Molang is not evaluated")
    problems = trial.run("check", trial.demo, "--json")  # it also decodes the sounds
    require('"message"' not in problems, f"the demo pack has problems: {problems}")


def translations(trial: Trial) -> None:
    helps = {trial.run("check", "--help", "--language", it) for it in ("en", "zh_CN", "zh_TW")}
    require(len(helps) == 3, "a translation is missing")


def platforms(trial: Trial) -> None:
    for example in ("netease/salute", "fmm", "chaengine"):
        listed = trial.run("list", trial.examples / example, "--json")
        require(json.loads(listed), f"nothing is found in {example}")


def render(trial: Trial) -> None:
    for name in ("图.png", "loop.gif", "model.glb"):
        small = () if name.endswith(".glb") else ("--size", "128x128")
        short = ("--fps", "5") if name.endswith(".gif") else ()
        trial.run("render", trial.demo, *small, *short, "-o", name)
        require_picture(trial.folder / name)


def gallery(trial: Trial) -> None:
    trial.run("gallery", trial.demo, "--jobs", "2", "-o", "sheet.png")
    require_picture(trial.folder / "sheet.png")


def scenarios(trial: Trial) -> None:
    trial.run("test", trial.demo / "scenarios")


def licences(trial: Trial) -> None:
    text = next(trial.app.glob("**/NOTICES.txt")).read_text("utf-8")
    for title in ("GNU LESSER GENERAL PUBLIC LICENSE", "Material Design Icons", "\nnumpy ", "\nlark "):
        require(title in text, f"the notices lack {title}")


def window(trial: Trial) -> None:
    """One layout has the browser in front, and the other the state graph."""
    for layout in ("preview", "debug"):
        _play_in(layout, trial)


def _play_in(layout: str, trial: Trial) -> None:
    """A thumbnail shows that the pack was opened, and that a worker process drew."""
    trial.home.mkdir(exist_ok=True)
    (trial.home / "settings.json").write_text(json.dumps({"version": 1, "layout": layout}), "utf-8")
    log, deadline = trial.folder / "window.log", time.monotonic() + _PATIENCE_SECONDS
    with log.open("wb") as output:
        call = [trial.programs / "bonescope-window", trial.demo]
        process = subprocess.Popen(call, cwd=trial.folder, env=trial.environment, stderr=output)
    try:
        while not (drawn := any(trial.home.glob("cache/thumbnails/*/*.png"))):
            if process.poll() is not None or b"Traceback" in log.read_bytes() or time.monotonic() > deadline:
                break
            time.sleep(0.2)
        time.sleep(_PLAYING_SECONDS)
        errors = log.read_text("utf-8", "replace")
        require(drawn and process.poll() is None and "Traceback" not in errors, f"the window: {errors}")
    finally:
        process.terminate()
        process.wait()


CHECKS = {
    it.__name__: it
    for it in (licences, commands, platforms, render, gallery, scenarios, window, translations)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("app", type=Path, help="the folder that build.py made")
    parser.add_argument("--only", action="append", choices=CHECKS, help="run just this check; repeatable")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="骨骼 app ", ignore_cleanup_errors=True) as scratch:
        trial = Trial(options.app, Path(scratch))
        for name in options.only or CHECKS:
            started = time.monotonic()
            CHECKS[name](trial)
            print(f"{name}: passed in {time.monotonic() - started:.1f} s", flush=True)


if __name__ == "__main__":
    main()
