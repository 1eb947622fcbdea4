"""The lists in the manual that come from the code.

`python tests/support/reference_pages.py` writes each between its `<!-- NAME -->` and `<!-- end -->`.
"""

import os
import re
import tempfile
import textwrap
from collections import defaultdict

import click
from problem_codes import ROOT, declared, messages

from bonescope.app.cli import COMMANDS, load_command
from bonescope.engine.diagnostics import SEVERITIES
from bonescope.engine.platforms.netease.specification import JOINTS

_WIDTH = 120

TOPICS = {
    "NetEase": ("platforms/netease/",),
    "FreeMinecraftModels": ("platforms/fmm/",),
    "ChaEngine": ("platforms/chaengine/",),
    "Blockbench projects": ("formats/bbmodel/",),
    "GeckoLib, Java and OBJ": (
        "formats/geckolib/",
        "formats/java/",
        "formats/obj/",
        "formats/mcmeta",
        "checks/java",
    ),
    "Where the game surprises": ("checks/surprises", "formats/bedrock/old_strings"),
    "Particles and sounds": (
        "checks/effects",
        "formats/bedrock/effects",
        "runtime/particles/",
        "project/sounds",
    ),
    "Behaviour, items and blocks": (
        *("checks/behaviour", "checks/blocks", "checks/commands", "formats/bedrock/blocks"),
        *("formats/javascript", "project/atlases", "project/blocks", "project/command_source"),
        *(
            "project/equipment",
            "project/items",
            "project/outfits",
            "runtime/drawing/items",
            "runtime/server/",
        ),
    ),
    "Geometry and materials": (
        *("checks/geometry", "formats/bedrock/geometries", "formats/bedrock/materials"),
        *("formats/bedrock/render_controllers", "project/texture_sets"),
    ),
    "Controllers and motion": (
        *("checks/motion", "checks/playback", "checks/states", "formats/bedrock/controllers"),
        *("runtime/client/", "runtime/posing"),
    ),
    "Molang and values": ("molang/", "checks/queries", "formats/node"),
    "Names and references": ("checks/names", "formats/surfaces", "project/library", "runtime/drawing/"),
    "Keys and versions": ("checks/", "formats/bedrock/"),
    "Files": ("formats/", "project/", "runtime/"),
}
"""A code belongs to the first topic that has its module. The page lists the topics from the last up."""
EXPLAINED = ("Where the game surprises", "Controllers and motion", "Molang and values")
"""Their codes' names do not say enough, so the page gives the messages too."""


def problem_codes():
    sections, listed = [], set()
    for topic, places in TOPICS.items():
        codes = declared(*places) - listed
        listed |= codes
        lines = _with_messages(codes) if topic in EXPLAINED else _by_severity(codes)
        sections.append(f"### {topic}\n\n{_wrapped(lines)}")
    return "\n\n".join(reversed(sections))


def _with_messages(codes):
    texts = {
        name: re.sub(r"'?\{(\w+)}'?", lambda it: it[1].upper(), text) for name, text in messages().items()
    }
    return [f"- `{name}` ({severity}): {texts[name]}" for name, severity in sorted(codes)]


def _by_severity(codes):
    return [
        f"- {severity.title()}s: " + ", ".join(f"`{name}`" for name in names)
        for severity in SEVERITIES
        if (names := sorted(name for name, its in codes if its == severity))
    ]


def commands():
    rows = [f"| `{name}` | {load_command(name).get_short_help_str(_WIDTH)} |" for name in COMMANDS]
    return "\n".join(["| Command | Job |", "|---|---|", *rows])


def options():
    """Each option once, under the commands that take it with that meaning."""
    takers = defaultdict(list)
    for name in COMMANDS:
        context = click.Context(command := load_command(name))
        for option in command.params:
            if isinstance(option, click.Option) and (record := option.get_help_record(context)):
                takers[record].append(name)
    groups = defaultdict(list)
    for (term, text), names in takers.items():
        groups[tuple(names)].append(f"- `{term}`: {' '.join(text.split())}")
    return "\n\n".join(
        f"### {', '.join(names)}\n\n{_wrapped(groups[names])}"
        for names in sorted(groups, key=lambda names: (-len(names), names))
    )


def shortcuts(window):
    """What F1 lists."""
    from PySide6.QtWidgets import QTreeWidget

    from bonescope.app.window.dialogs.help import show_keys

    before = set(window.findChildren(QTreeWidget))
    show_keys(window, window.menus.all)
    (tree,) = set(window.findChildren(QTreeWidget)) - before
    lines = ["| Where | Action | Mouse or key |", "|---|---|---|"]
    for group in map(tree.topLevelItem, range(tree.topLevelItemCount())):
        for index in range(group.childCount()):
            row, where = group.child(index), " " if index else f" **{group.text(0)}** "
            lines.append(f"|{where}| {row.text(0).rstrip('…')} | {row.text(1)} |")
    tree.window().close()
    return "\n".join(lines)


def player_bones():
    """The left side only. The code's pivots are in model space, whose x a geometry file negates."""
    rows = [
        f"| `{it.name}` | {f'`{it.parent}`' if it.parent else ''} | {0 - x:g}, {y:g}, {z:g} |"
        for it in JOINTS
        if not it.name.startswith("right")
        for x, y, z in [it.pivot]
    ]
    return "\n".join(["| Bone | Parent | Pivot |", "|---|---|---|", *rows])


LISTS = {
    "problem-codes": ("problems.md", problem_codes),
    "commands": ("command-line.md", commands),
    "options": ("command-line.md", options),
    "player-bones": ("platforms/netease.md", player_bones),
}
"""Those that need no window, each with its page."""


def listed(page, name):
    return _place(name).search((ROOT / "docs" / page).read_text("utf-8"))[1]


def write(page, name, text):
    path = ROOT / "docs" / page
    whole = _place(name).sub(lambda _: f"<!-- {name} -->\n{text}\n<!-- end -->", path.read_text("utf-8"))
    path.write_text(whole, "utf-8", newline="\n")


def _place(name):
    return re.compile(rf"<!-- {name} -->\n(.*?)\n?<!-- end -->", re.DOTALL)


def _wrapped(items):
    return "\n".join(
        textwrap.fill(it, _WIDTH, subsequent_indent="  ", break_on_hyphens=False) for it in items
    )


def main():
    from PySide6.QtWidgets import QApplication

    from bonescope.app.settings import Settings
    from bonescope.app.window.main_window import MainWindow
    from bonescope.app.workspace import Workspace

    for name, (page, make) in LISTS.items():
        write(page, name, make())
    with tempfile.TemporaryDirectory() as home:
        os.environ["BONESCOPE_HOME"] = home
        application = QApplication(["manual", "-platform", "offscreen"])
        window = MainWindow(Workspace(Settings()))
        write("window.md", "shortcuts", shortcuts(window))
        window.close()
        application.shutdown()


if __name__ == "__main__":
    main()
