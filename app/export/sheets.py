"""A film as stills: a file for each frame, or one sprite sheet."""

import json
import math

import numpy as np

from ...engine.language import tr
from .description import ExportError
from .footage import Footage
from .formats import Drafts
from .picture import LONGEST_SIDE, encode_picture

SHEET_VERSION = 1


def write_frames(footage: Footage, drafts: Drafts) -> None:
    path, digits = footage.wanted.path, max(len(str(footage.timing.frames)), 4)
    for number, pixels in enumerate(footage.pictures(), 1):
        encode_picture(pixels, drafts(path.with_stem(f"{path.stem}_{number:0{digits}}")))


def write_sheet(footage: Footage, drafts: Drafts) -> None:
    """The JSON is laid out as Aseprite's and TexturePacker's arrays are, which game engines read."""
    path, timing, (width, height) = footage.wanted.path, footage.timing, footage.size
    columns = min(math.ceil(math.sqrt(timing.frames * height / width)), timing.frames, LONGEST_SIDE // width)
    rows = math.ceil(timing.frames / columns)
    if rows * height > LONGEST_SIDE:
        raise ExportError(
            tr("The sheet would pass {most} pixels a side. Give a smaller size or range.", most=LONGEST_SIDE)
        )
    draft, sheet, frames = drafts(path), np.empty((rows * height, columns * width, 4), np.uint8), []
    sheet[:] = np.round(np.multiply(footage.wanted.view.background, 255))
    for index, (pixels, delay) in enumerate(zip(footage.pictures(), timing.delays(1000), strict=True)):
        left, top = index % columns * width, index // columns * height
        sheet[top : top + height, left : left + width] = pixels
        frames.append(
            {
                "filename": f"{path.stem}_{index + 1:04}",
                "frame": {"x": left, "y": top, "w": width, "h": height},
                "rotated": False,
                "trimmed": False,
                "spriteSourceSize": {"x": 0, "y": 0, "w": width, "h": height},
                "sourceSize": {"w": width, "h": height},
                "duration": delay,
            }
        )
    encode_picture(sheet, draft)
    meta = {
        "app": "Bonescope",
        "version": str(SHEET_VERSION),
        "image": path.name,
        "size": {"w": columns * width, "h": rows * height},
        "scale": "1",
    }
    text = json.dumps({"frames": frames, "meta": meta}, indent=2)
    drafts(path.with_suffix(".json")).write_text(text + "\n", "utf-8")
