"""The wheel's metadata and the desktop app's recipe agree with the code."""

import ast
import configparser
import re
import runpy
import sys
import tomllib
from importlib import metadata
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.shell_completion import ShellComplete
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from PIL import Image

from bonescope.app.cli import main
from bonescope.app.scenario_files import SCENARIO_SUFFIX
from bonescope.engine.formats import FORMATS
from bonescope.engine.project.files.archives import ARCHIVE_SUFFIXES
from bonescope.resources import resource_path

ROOT = Path(__file__).parent.parent
PACKAGING = ROOT / "packaging"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


def recipe(name):
    return runpy.run_path(str(PACKAGING / f"{name}.py"))


def imported_packages():
    for path in (*ROOT.glob("app/**/*.py"), *ROOT.glob("engine/**/*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (it.name.partition(".")[0] for it in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


def test_the_dependencies_are_exactly_what_is_imported():
    def packages_in(requirement):
        files = metadata.files(re.split("[>=]=", requirement)[0])
        return {it.parts[0].partition(".")[0] for it in files if it.suffix in (".py", ".so", ".pyd")}

    provided = {it: packages_in(it) for it in PROJECT["dependencies"]}
    indirect = {"_ruamel_yaml"}  # `ruamel.yaml.cyaml` needs it
    optional = {it.partition(">=")[0].replace("-", "_") for it in PROJECT["optional-dependencies"]["video"]}
    imported = {*imported_packages(), *indirect} - optional - sys.stdlib_module_names
    assert imported - set().union(*provided.values()) == set()
    assert [name for name, packages in provided.items() if packages.isdisjoint(imported)] == []


def test_the_desktop_app_pins_every_dependency_within_its_bounds():
    lines = (PACKAGING / "constraints.txt").read_text("utf-8").splitlines()[1:]
    pinned = {canonicalize_name(name): version for name, version in (it.split("==") for it in lines)}
    for wanted in map(Requirement, PROJECT["dependencies"] + PROJECT["optional-dependencies"]["desktop"]):
        assert pinned[canonicalize_name(wanted.name)] in wanted.specifier


@pytest.mark.parametrize(
    ("before", "begun", "offered"),
    [
        ([], "ren", [("render", "plain")]),
        ([], "my_pa", [("my_pa", "file")]),
        (["render", "pack"], "--subj", [("--subject", "plain")]),
        (["check"], "my_pa", [("my_pa", "file")]),
    ],
)
def test_the_shell_completes_commands_options_and_paths(before, begun, offered):
    items = ShellComplete(main, {}, "bonescope", "_BONESCOPE_COMPLETE").get_completions(before, begun)
    assert [(it.value, it.type) for it in items] == offered


def test_every_associated_ending_can_be_opened():
    installer = (PACKAGING / "windows/bonescope.iss").read_text("utf-8")
    windows = set(re.findall(r"Classes\\(\.\w+)", installer))
    types = ElementTree.parse(PACKAGING / "linux/bonescope.xml").getroot()
    linux = {it.get("pattern")[1:] for it in types.iterfind(".//{*}glob")}
    documents = recipe("info_plist")["ENTRIES"]["CFBundleDocumentTypes"]
    macos = {f".{ending}" for it in documents for ending in it.get("CFBundleTypeExtensions", ())}
    assert windows == linux <= macos | {SCENARIO_SUFFIX} <= {*ARCHIVE_SUFFIXES, *FORMATS, SCENARIO_SUFFIX}

    (entry := configparser.RawConfigParser()).read(PACKAGING / "linux/bonescope.desktop", "utf-8")
    assert entry["Desktop Entry"]["MimeType"] == "".join(f"{it.get('type')};" for it in types)
    assert entry["Desktop Entry"]["Exec"].split()[0] in PROJECT["gui-scripts"]


def test_only_scenarios_open_in_bonescope_by_default_on_windows():
    installer = (PACKAGING / "windows/bonescope.iss").read_text("utf-8")
    assert re.findall(r"Classes\\(\.\w+)(?!\w|\\OpenWithProgids)", installer) == [SCENARIO_SUFFIX]


@pytest.mark.parametrize(
    ("target", "source", "wanted"),
    [
        ("libstdc++.so.6", "/lib/x86_64-linux-gnu/libstdc++.so.6", False),
        ("libxcb.so.1", "/usr/lib64/libxcb.so.1", False),
        ("libxcb-cursor.so.0", "/usr/lib64/libxcb-cursor.so.0", True),
        ("PySide6/Qt/plugins/platforms/libqxcb.so", "", True),
        ("PySide6/Qt/translations/qtbase_zh_TW.qm", "", True),
        ("PySide6/opengl32sw.dll", "", True),
        ("PySide6/translations/qtbase_de.qm", "", False),
        ("fonticon_mdi6/fonts/materialdesignicons-webfont.ttf", "", True),
    ],
)
def test_what_is_bundled_on_linux(monkeypatch, target, source, wanted):
    is_wanted = recipe("contents")["is_wanted"]
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "linux")
        assert is_wanted(target, source, "BINARY") == wanted


def test_the_installer_says_the_same_in_each_language():
    def placeholders(language):
        (messages := configparser.RawConfigParser()).read(PACKAGING / f"windows/{language}.isl", "utf-8-sig")
        texts = {**messages["Messages"], **messages["CustomMessages"]}
        return {name: re.findall(r"%\d|\[\w+]|&", text) for name, text in texts.items()}

    assert placeholders("zh_CN") == placeholders("zh_TW")
    installer = (PACKAGING / "windows/bonescope.iss").read_text("utf-8")
    assert set(re.findall(r"{cm:(\w+)", installer.lower())) <= placeholders("zh_CN").keys()


def test_the_icons_are_drawn_at_each_size(tmp_path):
    recipe("icons")["make_icons"](resource_path("icons/bonescope.svg"), tmp_path)
    with Image.open(tmp_path / "bonescope.ico") as icon:
        assert {(16, 16), (48, 48), (256, 256)} <= icon.info["sizes"]
        assert (icon.getpixel((0, 0))[3], icon.getpixel((128, 128))[3]) == (0, 255)
    with Image.open(tmp_path / "bonescope.icns") as icon:
        assert icon.size == (1024, 1024)
