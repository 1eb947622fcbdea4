"""The manual's examples run, its links lead somewhere, and its lists are the code's."""

import doctest
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import reference_pages
from art.manual_pictures import FILMS, PANELS, TASKS
from commands import without_display
from packs import CLIPS_FILE, image, pack_files, turning, write_files
from problem_codes import declared, names

from bonescope import engine
from bonescope.app import panels
from bonescope.app.cli import COMMANDS
from bonescope.app.export.description import ExportError
from bonescope.app.export.video import find_ffmpeg

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
RENEW = "run python tests/support/reference_pages.py"


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page, *languages):
    return [text for language, text in BLOCK.findall(page.read_text("utf-8")) if language in languages]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", BLOCK.sub("", page.read_text("utf-8"))):
        path, _, anchor = target.partition("#")
        linked = page.parent / path if path else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors(linked), target


@pytest.mark.parametrize("readme", ["README.md", "README.zh-CN.md"])
def test_the_readme_lists_every_page(readme):
    text = (ROOT / readme).read_text("utf-8")
    assert [name_of(it) for it in ROOT.glob("docs/**/*.md") if f"({name_of(it)})" not in text] == []


def test_the_python_example_gives_what_it_shows(monkeypatch):
    monkeypatch.chdir(ROOT)
    outcome = doctest.testfile(str(ROOT / "docs/python.md"), module_relative=False, encoding="utf-8")
    assert outcome.attempted and not outcome.failed


def test_the_python_page_lists_every_export():
    introduction = (ROOT / "docs/python.md").read_text("utf-8").partition("```")[0]
    assert set(re.findall(r"`(\w+)`", introduction)) == set(engine.__all__)


@pytest.mark.parametrize("name", reference_pages.LISTS)
def test_a_generated_list_is_current(name):
    page, make = reference_pages.LISTS[name]
    assert reference_pages.listed(page, name) == make(), RENEW


def test_the_list_of_keys_is_current(make_window):
    assert reference_pages.listed("window.md", "shortcuts") == reference_pages.shortcuts(make_window()), RENEW


def test_every_code_is_listed():
    """The console's remarks are shown without their codes."""
    listed = re.findall(r"`([a-z-]+)`", reference_pages.listed("problems.md", "problem-codes"))
    assert names(declared() - declared("analysis/")) <= set(listed)


def test_the_pictures_are_those_that_the_script_makes_and_the_pages_show():
    made = {f"{name}.png" for name in (*TASKS, *PANELS)} | {f"{name}.gif" for name in FILMS}
    shown = {name for page in PAGES for name in re.findall(r"images/([^)]+)\)", page.read_text("utf-8"))}
    assert made == shown == {it.name for it in (ROOT / "docs/images").iterdir()}
    assert set(PANELS) == {it.name for it in panels.PANELS}


def test_the_readmes_have_the_same_sections_and_links():
    def outline(name):
        text = (ROOT / name).read_text("utf-8").replace(".zh-CN", "")
        return [re.findall(r"\]\(([^)]+)\)", section) for section in text.split("\n## ")]

    assert outline("README.md") == outline("README.zh-CN.md")


def test_the_files_that_the_pages_name_exist():
    text = BLOCK.sub("", "".join(it.read_text("utf-8") for it in PAGES if it.name != "CHANGELOG.md"))
    named = re.findall(r"`((?:app|engine|resources|tests|packaging|\.ci)/[\w./-]+)`", text)
    assert named and [it for it in named if not (ROOT / it).exists()] == []


def command_lines():
    found = {}
    for page in PAGES:
        for block in blocks(page, "", "sh", "console"):
            for line in block.replace("\\\n", " ").splitlines():
                if (line := line.removeprefix("$ ")).startswith("bonescope "):
                    words = shlex.split(line, comments=True)[1:]
                    found.setdefault(" ".join(words), words)
    return found


@pytest.fixture(scope="module")
def desk(tmp_path_factory, render_process):
    """A folder with something of our own under each name that the examples use."""
    folder = tmp_path_factory.mktemp("desk")
    for name in ("demo", "examples"):
        shutil.copytree(ROOT / "resources" / name, folder / "resources" / name)
    demo, examples = folder / "resources/demo", folder / "resources/examples"
    golem = next(examples.rglob("moss_golem.bbmodel"))
    for name in ("my_pack", "release"):
        copy = shutil.copytree(demo, folder / name, ignore=shutil.ignore_patterns("scenarios"))
        for file in copy.glob("*/entit*/*.json"):
            file.write_text(file.read_text("utf-8").replace('"bonescope:ember"', '"my:mob"'), "utf-8")
    for name, source in {
        "my_addon": examples / "netease/salute",
        "server": examples / "chaengine",
        ".minecraft": examples / "chaengine",
    }.items():
        shutil.copytree(source, folder / name)
    for name in ("knight", "table"):
        shutil.copy(golem, folder / f"{name}.bbmodel")

    write_files(folder, {"walk.animation.json": pack_files(clips={"walk": turning("arm", 5)})[CLIPS_FILE]})
    write_files(folder / "bedrock-samples", pack_files(entity={"identifier": "minecraft:player"}))

    (scenario,) = blocks(ROOT / "docs/scenarios.md", "json")
    write_files(folder, {"bug.bonescope": scenario.replace("../my_pack", "my_pack")})
    write_files(folder, {"tests/a.bonescope": scenario})
    write_files(folder, {"textures/block/stove.png": image("red")})
    write_files(folder, {"stove.json": {"parent": "block/cube_all", "textures": {"all": "block/stove"}}})
    render_process.command("test", "tests", "--update", folder=folder)
    return folder


@pytest.mark.parametrize("words", command_lines().values(), ids=command_lines())
def test_a_command_runs(words, desk, render_process):
    """The window's examples only open their files. Pictures are made small, to save time."""
    if words[0] not in COMMANDS:
        words = ["list", *words]
    if any(word.endswith(("mp4", "webm")) for word in words):
        try:
            find_ffmpeg()
        except ExportError as error:
            pytest.skip(str(error))
    small = ["--size=32x32"] if words[0] in ("render", "gallery") else []
    outcome = render_process.command(*words, *small, folder=desk)
    assert outcome.status in ((0, 1) if words[0] == "check" else (0,)), outcome.stderr
    if "-o" in words:
        assert (desk / words[words.index("-o") + 1]).exists()


TRY_THE_ADDITIONS = """
from pathlib import Path
from PySide6.QtWidgets import QApplication
from copy_of_it.app.panels import PANELS
from copy_of_it.app.settings import Settings
from copy_of_it.app.window.docks import Dock
from copy_of_it.app.workspace import Workspace
from copy_of_it.engine import open_project

Path("tower.boxes").write_text("base top")
print(list(open_project("tower.boxes").preview().frame(0).to_dict()["bones"]))
print([it.code for it in open_project("copy_of_it/resources/demo").check()])
Path("copy_of_it/resources/demo/lenient.txt").touch()
print((project := open_project("copy_of_it/resources/demo")).platform.name, project.check())
application, workspace = QApplication(["test", "-platform", "offscreen"]), Workspace(Settings())
(dock := Dock(next(it for it in PANELS if it.name == "clock"), workspace)).panel.catch_up()
print(dock.panel.ticks.text())
workspace.close()
"""


def test_each_addition_takes_one_module_and_one_line(tmp_path):
    copy, page = tmp_path / "copy_of_it", ROOT / "docs/contributing.md"
    for name in ("app", "engine", "resources", "shaders"):
        shutil.copytree(ROOT / name, copy / name)
    for module in blocks(page, "python"):
        (copy / module.partition("\n")[0].removeprefix("# ")).write_text(module, "utf-8")
    additions = r"^In `(.+?)`, (?:import `(\w+)` from `(\S+)` and )?add `(.+)` to `(\w+)`"
    for file, name, module, line, table in re.findall(additions, page.read_text("utf-8"), re.MULTILINE):
        text = (copy / file).read_text("utf-8")
        if name:
            text = text.replace(f"\n{table} = ", f"\nfrom {module} import {name}\n{table} = ")
        end = re.compile(r"^[)}]$", re.MULTILINE).search(text, text.index(f"\n{table} = ")).start()
        (copy / file).write_text(f"{text[:end]}    {line}\n{text[end:]}", "utf-8")
    call = [sys.executable, "-c", TRY_THE_ADDITIONS]
    done = subprocess.run(
        call, cwd=tmp_path, env=without_display(), capture_output=True, text=True, timeout=120
    )
    assert done.stdout.splitlines() == ["['base', 'top']", "['many-bones']", "lenient []", "Tick 0"], (
        done.stderr
    )
