"""A draw's textures and material, flattened into the images that glTF's one material can show.

The rules are those of `shaders/entity.frag`, without what moves or depends on the light.
"""

from typing import NamedTuple

import numpy as np

from ....engine.model.space import Floats
from ....engine.model.texture import Pixels
from ....engine.runtime.frame import Draw


class Look(NamedTuple):
    colour: Pixels
    glow: Pixels | None
    alpha_mode: str
    """OPAQUE, MASK or BLEND."""


def look_of(draw: Draw) -> Look:
    material, paint = draw.material, draw.paint
    has = material.defines.__contains__
    texel, second, third = _slots(draw)
    if has("MASKED_MULTITEXTURE") and len(draw.textures) > 1:
        lets_through = second[..., :3].any(axis=-1, keepdims=True) & (second[..., 3:] < 1)
        texel = np.where(lets_through, texel, second)

    rgb, mask = texel[..., :3], texel[..., 3:]
    if has("USE_COLOR_MASK"):
        rgb = _mix(rgb, rgb * paint.color[:3], mask)
    if has("MULTIPLICATIVE_TINT"):
        rgb = _mix(rgb, second[..., :3] * paint.second_color[:3], second[..., 3:])
    elif has("USE_MULTITEXTURE"):
        rgb, top, cover = _mix(rgb, second[..., :3], second[..., 3:]), third[..., :3], third[..., 3:]
        if has("COLOR_SECOND_TEXTURE"):
            top, cover = _mix(top, top * paint.color[:3], cover), cover > 0
        rgb = _mix(rgb, top, cover)

    alpha = _kept(draw, texel, second) * 1.0
    glow = 1 - mask if has("USE_EMISSIVE") or has("USE_ONLY_EMISSIVE") else np.zeros_like(mask)
    glow = np.maximum(glow, 1.0 if paint.ignores_lighting else paint.own_light)
    if material.is_blended:
        is_additive = material.blend_source == "One" == material.blend_destination
        alpha *= rgb.max(axis=-1, keepdims=True) if is_additive else mask * paint.color[3]
    mode = "BLEND" if material.is_blended else "OPAQUE" if alpha.all() else "MASK"
    return Look(_bytes(np.dstack([rgb, alpha])), _bytes(rgb * glow) if (glow * alpha).any() else None, mode)


def _slots(draw: Draw) -> list[Floats]:
    """Three images of the first one's size, from 0 to 1. An empty slot is clear."""
    width, height = draw.textures[0].size
    slots = []
    for texture in draw.textures:
        rows, columns = (
            np.arange(to) * had // to for to, had in zip((height, width), texture.size[::-1], strict=True)
        )
        slots.append(texture.pixels[np.ix_(rows, columns)] / 255)
    return slots + [np.zeros((height, width, 4))] * (3 - len(slots))


def _kept(draw: Draw, texel: Floats, second: Floats) -> np.ndarray:
    has, mask, other = draw.material.defines.__contains__, texel[..., 3:], second[..., 3:]
    if has("USE_ONLY_EMISSIVE"):
        return (mask > 0) & (mask < 1)
    if has("SOLID_ONLY"):
        return mask == 1
    if not has("ALPHA_TEST"):
        return np.ones_like(mask, bool)
    if has("USE_EMISSIVE"):
        return texel.max(axis=-1, keepdims=True) > 0
    if has("MULTIPLICATIVE_TINT"):
        return (mask > 0) | (other > 0)
    if has("USE_MULTITEXTURE"):
        return (mask >= 0.5) | (other > 0)
    return mask > 0 if has("USE_COLOR_MASK") else mask >= 0.5


def _mix(under: Floats, over: Floats, share: np.ndarray) -> Floats:
    return under + (over - under) * share


def _bytes(image: Floats) -> Pixels:
    return np.round(np.clip(image, 0, 1) * 255).astype(np.uint8)
