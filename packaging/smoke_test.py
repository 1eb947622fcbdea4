"""Tries a built app as a user would have it: `python packaging/smoke_test.py dist/Bonescope`.

The folder is copied, or its archive unpacked, far from the checkout, into a folder with a space and Chinese
in its name. It runs with nothing on its PATH. The window needs a display.
"""

import argparse
import contextlib
import json
import os
import shutil
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

_PATIENCE_SECONDS = 300
_PLAYING_SECONDS = 3
_HIDDEN_VARIABLES = ("PYTHON", "VIRTUAL_ENV", "BONESCOPE_", "LD_LIBRARY_PATH", "QT_")
_LEAST_PICTURE_BYTES = 1500
"""A picture of nothing is far smaller."""


class Trial:
    def __init__(self, app: Path, scratch: Path, drive: Path | None) -> None:
        self.folder, self.home, self.drive = scratch, scratch / "home", drive or scratch / "drive"
        if app.is_dir():
            self.app = shutil.copytree(app, scratch / app.name, symlinks=True)
        else:
            shutil.unpack_archive(app, scratch)
            (self.app,) = scratch.iterdir()
        self.programs = self.app / "Contents" / "MacOS" if sys.platform == "darwin" else self.app
        shipped = next(self.app.glob("**/bonescope/resources/demo")).parent
        self.demo = shutil.copytree(shipped / "demo", scratch / "资源包")
        self.examples = shipped / "examples"
        kept = {name: value for name, value in os.environ.items() if not name.startswith(_HIDDEN_VARIABLES)}
        self.environment = kept | {"PATH": "", "BONESCOPE_HOME": str(self.home), "BONESCOPE_LANGUAGE": "en"}
        if drive is None:
            self.environment["BONESCOPE_GAME_ROOTS"] = str(self.drive)

    def run(self, *arguments: object, program: str = "bonescope") -> str:
        words = [str(it) for it in (self.programs / program, *arguments)]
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
    if sys.platform == "win32":
        require("ember" in trial.run("list", trial.demo, program="Bonescope.exe"), "a capital letter matters")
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


def software_opengl(trial: Trial) -> None:
    """Windows with no driver draws with the library that comes with Qt."""
    if sys.platform == "win32":
        trial.environment["QT_OPENGL"] = "software"
        trial.run("render", trial.demo, "--size", "128x128", "-o", "software.png")
        require_picture(trial.folder / "software.png")
        with _window(trial, trial.demo, "preview") as wait_for:
            wait_for(lambda: _thumbnails(trial), "nothing was drawn")
        del trial.environment["QT_OPENGL"]


def gallery(trial: Trial) -> None:
    trial.run("gallery", trial.demo, "--jobs", "2", "-o", "sheet.png")
    require_picture(trial.folder / "sheet.png")


def scenarios(trial: Trial) -> None:
    trial.run("test", trial.demo / "scenarios")


def licences(trial: Trial) -> None:
    text = next(trial.app.glob("**/NOTICES.txt")).read_text("utf-8")
    for title in ("GNU LESSER GENERAL PUBLIC LICENSE", "Material Design Icons", "minecraft-data", "\nnumpy "):
        require(title in text, f"the notices lack {title}")
    require("\0" not in text, "the notices hold a file that is not text")


def window(trial: Trial) -> None:
    """One layout has the browser in front, and the other the state graph."""
    started = time.monotonic()
    with _window(trial, trial.demo, "preview") as wait_for:
        wait_for(lambda: _thumbnails(trial), "nothing was drawn")
    until = 2 * time.monotonic() - started  # it gets as long as the first one took
    with _window(trial, trial.demo, "debug") as wait_for:
        wait_for(lambda: time.monotonic() > until, "it did not stay up")


def installed_game(trial: Trial) -> None:
    """A pack that has only an entity is drawn with the files of a mock game, and follows a save."""
    pack = trial.folder / "我的生物"
    entity = shutil.copytree(trial.demo / "resource_pack/entity", pack / "entity") / "ember.entity.json"
    shutil.copy(trial.demo / "resource_pack/manifest.json", pack)
    with _mock_game(trial):
        trial.run("check", pack)  # it fails if something is missing
        trial.run("render", pack, "--size", "128x128", "--fps", "5", "-o", "生物.gif")
        require_picture(trial.folder / "生物.gif")
        with _window(trial, pack, "preview") as wait_for:
            wait_for(lambda: _thumbnails(trial), "the mob was not drawn over the game")
            before, document = _thumbnails(trial), json.loads(entity.read_bytes())
            document["minecraft:client_entity"]["description"]["identifier"] = "demo:renamed"
            entity.write_text(json.dumps(document), "utf-8")
            wait_for(lambda: _thumbnails(trial) - before, "the save was not noticed")


@contextlib.contextmanager
def _mock_game(trial: Trial) -> Iterator[None]:
    """The demo pack, with its models in a later layer and what is JSON in the game's archives."""
    game = trial.drive / "Bonescope mock"
    game.mkdir(parents=True)
    packs = game / "Minecraft for Windows/Content/data/resource_packs"
    try:
        vanilla = shutil.copytree(trial.demo / "resource_pack", packs / "vanilla")
        for folder in ("entity", "animations", "animation_controllers", "models/entity"):
            layer = packs / ("vanilla_1.14" if folder.startswith("models") else "vanilla")
            (archive := layer / f"__brarchive/{folder}.brarchive").parent.mkdir(parents=True, exist_ok=True)
            archive.write_bytes(_brarchive(sorted((vanilla / folder).iterdir())))
            shutil.rmtree(vanilla / folder)
        yield
    finally:
        shutil.rmtree(game)


def _brarchive(files: list[Path]) -> bytes:
    table, contents = struct.pack("<QII", 0x267052A0B125277D, len(files), 1), b""
    for file in files:
        table += struct.pack("<248pII", file.name.encode(), len(contents), file.stat().st_size)
        contents += file.read_bytes()
    return table + contents


def _thumbnails(trial: Trial) -> set[str]:
    """Each shows that a pack was opened, and that something of it was drawn."""
    drawn = trial.home.glob("cache/thumbnails/*/[!.]*.png")
    return {it.name for it in drawn if it.stat().st_size > _LEAST_PICTURE_BYTES}


@contextlib.contextmanager
def _window(trial: Trial, pack: Path, layout: str) -> Iterator[Callable[[Callable[[], object], str], None]]:
    """Gives a function that waits for something to become true, while the window stays up and sound."""

    def is_sound() -> bool:
        return process.poll() is None and b"Traceback" not in log.read_bytes()

    def wait_for(is_done: Callable[[], object], complaint: str) -> None:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not is_done() and is_sound() and time.monotonic() < deadline:
            time.sleep(0.2)
        time.sleep(_PLAYING_SECONDS)
        require(is_done() and is_sound(), f"the window: {complaint}\n{log.read_text('utf-8', 'replace')}")

    shutil.rmtree(trial.home / "cache/thumbnails", ignore_errors=True)
    trial.home.mkdir(exist_ok=True)
    (trial.home / "settings.json").write_text(json.dumps({"version": 1, "layout": layout}), "utf-8")
    with (log := trial.folder / "window.log").open("wb") as output:
        call = [trial.programs / "bonescope-window", pack]
        process = subprocess.Popen(call, cwd=trial.folder, env=trial.environment, stderr=output)
    try:
        yield wait_for
    finally:
        process.terminate()
        process.wait()


CHECKS = {
    it.__name__: it
    for it in (
        *(licences, commands, platforms, render, gallery, scenarios),
        *(window, software_opengl, installed_game, translations),
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("app", type=Path, help="the folder or the archive that build.py made")
    parser.add_argument(
        "--drive",
        type=lambda it: Path(it + os.sep),
        help="put the mock game on this drive, for the app to find; only where no game is installed",
    )
    parser.add_argument("--only", action="append", choices=CHECKS, help="run just this check; repeatable")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="骨骼 app ", ignore_cleanup_errors=True) as scratch:
        trial = Trial(options.app, Path(scratch), options.drive)
        for name in options.only or CHECKS:
            started = time.monotonic()
            CHECKS[name](trial)
            print(f"{name}: passed in {time.monotonic() - started:.1f} s", flush=True)


if __name__ == "__main__":
    main()
