"""The licence notices of all that is bundled, collected from where it was installed."""

import os
import platform
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from contents import is_of_linux

_TEXTS = Path(__file__).with_name("licences")
_NOTICE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_QT_DISTRIBUTIONS = ("pyside6_essentials", "shiboken6")
"""They hold no licence file."""

_QT = """\
Copyright (C) The Qt Company Ltd. and other contributors.

Bonescope uses Qt, PySide6 and Shiboken6, unchanged, under the GNU Lesser General Public License, version 3.
It follows, with the GNU General Public License that it builds on. They are separate shared libraries in this
app, and you may replace them with your own builds.

Their source: https://download.qt.io/official_releases/qt/ and https://download.qt.io/official_releases/QtForPython/
The notices of the code that Qt itself contains: https://doc.qt.io/qt-6/licenses-used-in-qt.html"""
_FONT = "By the Pictogrammers group. The font comes with fonticon-materialdesignicons6, under this licence."
_MINECRAFT_DATA = """\
The table of the names of Java Edition's items and blocks, java_materials.tsv, is taken from minecraft-data
3.119.0, by the PrismarineJS contributors: https://github.com/PrismarineJS/minecraft-data"""
_MESA = """\
opengl32sw.dll comes with Qt. It is Mesa's llvmpipe, copyright (C) Brian Paul and other contributors, under
the licence below. It contains LLVM, under the University of Illinois/NCSA licence.

Their notices: https://doc.qt.io/qt-6/qt-attribution-llvmpipe.html"""


def notices_for(sources: Iterable[str]) -> str:
    """`sources` are the bundled files. Stops the build if a distribution among them has no notice."""
    bundled = {os.path.normcase(source) for source in sources if source}
    qt = metadata.version("PySide6_Essentials")
    sections = [
        (f"Qt, PySide6 and Shiboken6 {qt}", _joined(_QT, _TEXTS / "LGPL-3.0.txt", _TEXTS / "GPL-3.0.txt")),
        ("Material Design Icons", _joined(_FONT, _TEXTS / "Apache-2.0.txt")),
        ("minecraft-data", _joined(_MINECRAFT_DATA, _TEXTS / "MIT.txt")),
        *([("Mesa", _joined(_MESA, _TEXTS / "MIT.txt"))] if sys.platform == "win32" else []),
        (f"Python {platform.python_version()}", _joined(_python_licence())),
        *sorted(_distributions(bundled), key=lambda it: it[0].lower()),
        *_system_libraries(bundled),
    ]
    titles = "\n".join(f"  {title}" for title, _ in sections)
    bodies = (f"{'=' * 79}\n{title}\n{'=' * 79}\n\n{text}" for title, text in sections)
    return "\n\n".join(
        (f"Bonescope contains the following, each under its own licence.\n\n{titles}", *bodies)
    )


def _joined(*parts: str | Path) -> str:
    texts = (part.read_text("utf-8", "replace") if isinstance(part, Path) else part for part in parts)
    return "\n\n".join(text.strip("\n") for text in texts)


def _python_licence() -> Path:
    places = (Path(it, "LICENSE.txt") for it in (sysconfig.get_path("stdlib"), sys.base_prefix))
    return next(filter(Path.is_file, places), None) or sys.exit("Python's LICENSE.txt was not found")


def _distributions(bundled: set[str]) -> Iterator[tuple[str, str]]:
    for distribution in metadata.distributions():
        name, files = distribution.name.lower().replace("-", "_"), distribution.files or ()
        if name in ("bonescope", *_QT_DISTRIBUTIONS):
            continue
        if name == "pyinstaller" or any(os.path.normcase(it.locate()) in bundled for it in files):
            # The licence of soundfile's libsndfile lies beside that library.
            places = (it for it in files if it.parts[0].endswith(".dist-info") or it.name == "COPYING")
            own = (it for it in places if _NOTICE_FILE.search(str(it)))
            if not (texts := [Path(it.locate()) for it in own]):
                sys.exit(f"{distribution.name} is bundled, and has no licence file")
            yield f"{distribution.name} {distribution.version}", _joined(*texts)


def _system_libraries(bundled: set[str]) -> Iterator[tuple[str, str]]:
    """Only Debian and Ubuntu are known, which is where releases are built."""
    libraries = sorted(Path(it).name for it in bundled if is_of_linux(it) and re.search(r"\.so\.\d", it))
    if not libraries:
        return
    try:
        owners = subprocess.check_output(["dpkg", "--search", *(f"*/{it}" for it in libraries)], text=True)
    except (OSError, subprocess.CalledProcessError):
        sys.exit(f"dpkg did not find the licences of {', '.join(libraries)}; build on Debian or Ubuntu")
    for package in sorted({line.partition(":")[0] for line in owners.splitlines()}):
        yield package, _joined(Path("/usr/share/doc", package, "copyright"))
