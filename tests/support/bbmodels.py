"""Tiny Blockbench projects. Each part's uuid is its name with a prefix."""

import base64

from packs import image, write_files

from bonescope.engine import open_project

SIDES = ("north", "south", "east", "west", "up", "down")
RED, GREEN = (255, 0, 0, 255), (0, 255, 0, 255)


def uuid(name):
    return f"id-{name}"


def element(name, type, **fields):
    return {"name": name, "uuid": uuid(name), "type": type, **fields}


def cube(name="box", texture=0, low=(0, 0, 0), high=(2, 4, 6), **fields):
    faces = {side: {"uv": [0, 0, 16, 16], "texture": texture} for side in SIDES}
    return element(name, "cube", **{"from": low, "to": high, "faces": faces} | fields)


def group(name, *children, **fields):
    """A child is a group, or an element's name."""
    listed = [uuid(child) if isinstance(child, str) else child for child in children]
    return {"name": name, "uuid": uuid(name), "children": listed, **fields}


def texture(colour=RED, size=(16, 16), **fields):
    source = "data:image/png;base64," + base64.b64encode(image(colour, size)).decode()
    return {"name": "skin.png", "source": source, **fields}


def key(time, *values, channel="rotation", **fields):
    points = [value if isinstance(value, dict) else dict(zip("xyz", value, strict=True)) for value in values]
    return {"channel": channel, "time": time, "data_points": points, **fields}


def animation(*keys, name="main", bone="arm", animator=(), **fields):
    animators = {uuid(bone): {"name": bone, "keyframes": list(keys), **dict(animator)}}
    return {"name": name, "uuid": uuid(name), "length": 2, "animators": animators, **fields}


def document(version="4.10", model_format="free", **parts):
    return {
        "meta": {"format_version": version, "model_format": model_format},
        "resolution": {"width": 16, "height": 16},
        "elements": [cube()],
        "outliner": [group("arm", "box")],
        "textures": [texture()],
    } | parts


def open_model(folder, name="model.bbmodel", **parts):
    """Takes the arguments of `document`."""
    return open_project(write_files(folder, {name: document(**parts)}) / name)


def codes(project):
    return [problem.code for problem in project.check()]
