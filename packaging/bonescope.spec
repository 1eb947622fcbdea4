# PyInstaller's recipe. build.py runs it, in an environment where Bonescope is installed.

import shutil
import sys
from importlib import metadata
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, copy_metadata

sys.path.insert(0, SPECPATH)

import contents
import icons
import info_plist
import notices

here, version = Path(SPECPATH), metadata.version("bonescope")
icon_folder = Path(workpath, "icons")
icons.make_icons(here.parent / "resources/icons/bonescope.svg", icon_folder)

analysis = Analysis(
    [str(here / "start.py")],
    hiddenimports=[*contents.own_modules(), *contents.UNSEEN_MODULES],
    # Several libraries read their own version as they are imported.
    datas=[
        *contents.own_data(),
        *copy_metadata("bonescope", recursive=True),
        *collect_data_files("fonticon_mdi6"),
    ],
    excludes=contents.UNUSED_MODULES,
)
binaries = [entry for entry in analysis.binaries if contents.is_wanted(*entry)]
datas = [entry for entry in analysis.datas if contents.is_wanted(*entry)]

# What a user should find beside the executables. build.py copies it there.
beside = Path(workpath, "beside")
shutil.rmtree(beside, ignore_errors=True)
beside.mkdir()
shutil.copy(here.parent / "LICENSE", beside / "LICENSE.txt")
sources = [source for _, source, kind in (*analysis.pure, *binaries, *datas) if kind != "SYMLINK"]
(beside / "NOTICES.txt").write_text(notices.notices_for(sources), "utf-8")
if sys.platform == "linux":
    shutil.copytree(here / "linux", beside / "desktop")
    shutil.copytree(icon_folder / "hicolor", beside / "desktop/hicolor")
    (beside / "desktop/add-to-menu.sh").rename(beside / "add-to-menu.sh").chmod(0o755)
elif sys.platform == "darwin":
    datas += [(path.name, str(path), "DATA") for path in beside.iterdir()]

modules = PYZ(analysis.pure)
icon = str(icon_folder / "bonescope.ico") if sys.platform == "win32" else None
# The names differ in more than case, as Windows and macOS need.
executables = [
    EXE(modules, analysis.scripts, name=name, console=console, icon=icon, exclude_binaries=True, upx=False)
    for name, console in (("bonescope-window", False), ("bonescope", True))
]
folder = COLLECT(*executables, binaries, datas, name="Bonescope", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Bonescope.app",
        icon=str(icon_folder / "bonescope.icns"),
        bundle_identifier=info_plist.IDENTIFIER,
        version=version,
        info_plist=info_plist.ENTRIES,
    )
