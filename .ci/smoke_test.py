"""Checks an installed Bonescope. Standard input lists the files that it must hold, one a line."""

import subprocess
import sys
from importlib import metadata
from pathlib import Path

from PIL import Image

from bonescope.resources import resource_path

demo = resource_path("demo")
package = demo.parent.parent
if not package.is_relative_to(sys.prefix):
    sys.exit(f"this is not the installed package: {package}")
if missing := [name for name in sys.stdin.read().splitlines() if not (package / name).is_file()]:
    sys.exit(f"the package lacks {', '.join(missing)}")
if not any(file.name == "LICENSE" for file in metadata.files("bonescope")):
    sys.exit("the package lacks its licence")

for program in ("bonescope", "bonescope-window"):
    said = subprocess.check_output([program, "--version"], text=True).strip()
    if said != f"Bonescope {metadata.version('bonescope')}":
        sys.exit(f"{program} --version says {said!r}")
subprocess.run(["bonescope", "check", demo], check=True)
subprocess.run(
    ["bonescope", "render", demo, "--size", "128x128", "-o", output := Path("demo.png")], check=True
)
colours = len(Image.open(output).getcolors(128 * 128))
if colours < 50:
    sys.exit(f"the demo pack was drawn in only {colours} colours")
print(f"The installed package draws the demo pack, in {colours} colours.")
