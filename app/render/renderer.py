"""One renderer, with or without a window. Every method needs its OpenGL context to be current."""

import itertools
from collections.abc import Callable
from functools import cache, partial

from ...engine.model import CUT_OUT, Floats, Mesh
from ...engine.runtime import SAMPLER_SLOTS, ActorId, Draw, Frame, Sprites, lead_of
from .buffers import BoneBuffer, Image, Uploads, VertexArray
from .camera import first_person_spaces, viewer_of
from .gl import GL
from .grid import Grid
from .marks import MarkPainter
from .materials import apply_states, shader_defines
from .particles import ParticlePainter
from .shader import Shader
from .solids import cuts_nothing_out, eyes_of_solids, face_planes
from .style import Style

NIGHT = 0.12
"""The light at its lowest. Not 0, or nothing but what glows could be made out."""
_GLOW_SLOT = SAMPLER_SLOTS + 1
_STILL, _CLEAR = (0.0, 0.0, 1.0, 1.0), (0.0, 0.0, 0.0, 0.0)


class Renderer:
    """The renderer draws frames. What it uploads belongs to one context, and ends with it."""

    def __init__(self) -> None:
        self._shader = cache(partial(Shader, "entity"))
        self._bones = BoneBuffer()
        self._grid = Grid()
        self._marks = MarkPainter()
        self._meshes = Uploads(_uploaded)
        self._images = Uploads(Image)
        self._particles = ParticlePainter(self._images)

    def draw(self, frame: Frame | None, view_projection: Floats, style: Style) -> None:
        """Fill the bound framebuffer's viewport. What it writes is premultiplied by alpha."""
        red, green, blue, alpha = style.background
        apply_states(CUT_OUT)
        GL.glClearColor(red * alpha, green * alpha, blue * alpha, alpha)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)
        GL.glEnable(GL.GL_DEPTH_TEST)
        viewer = frame and viewer_of(frame)
        own = world = view_projection
        if frame and viewer:
            own, world = (view_projection @ it for it in first_person_spaces(frame, viewer))
        actors = frame.actors.items() if frame and style.shaded else ()
        others = [it for name, it in actors if lead_of(name) != viewer]

        def seen(actor: ActorId) -> Floats:
            return own if lead_of(actor) == viewer else world

        if frame:
            self._draw_all(frame, seen, style, blended=False)
            self._marks.draw_flames(others, world, frame.time)
        if style.grid or style.floor is not None:
            self._grid.draw(world, style.background, style.floor)
            self._marks.draw_shadows(others, world)
        if frame:
            self._draw_all(frame, seen, style, blended=True)
        self._meshes.end_picture()
        self._images.end_picture()

    def _draw_all(self, frame: Frame, seen: Callable[[ActorId], Floats], style: Style, blended: bool) -> None:
        """`seen` gives the view and projection for an actor."""
        draws = (draw for draw in frame.draws if draw.material.is_blended == blended)
        for material, run in itertools.groupby(draws, key=lambda draw: draw.material):
            apply_states(material)
            for draw in run:
                self._draw(draw, seen(draw.posed.actor) @ draw.transform, style, frame.time)
        spaces: dict[int, list[Sprites]] = {}  # as few as can be, since each is sorted by depth on its own
        for sprites in frame.particles:
            spaces.setdefault(id(seen(sprites.actor)), []).append(sprites)
        for particles in spaces.values():
            light = NIGHT + (1 - NIGHT) * style.light
            self._particles.draw(particles, seen(particles[0].actor), light, blended)

    def _draw(self, draw: Draw, view_projection: Floats, style: Style, time: float) -> None:
        paint, material = draw.paint, draw.material
        daylight = 1.0 if paint.ignores_lighting else NIGHT + (1 - NIGHT) * max(style.light, paint.own_light)
        defines = shader_defines(material)
        if daylight < 1 and (glow := draw.textures[0].glow):
            defines |= {"GLOWS"}
            GL.glActiveTexture(GL.GL_TEXTURE0 + _GLOW_SLOT)
            self._images[glow].bind(0 in material.repeats)
        self._shader(defines - {"ALPHA_TEST"} if cuts_nothing_out(draw) else defines).use(
            view_projection=view_projection,
            yaw=float(draw.posed.placement.yaw),
            uv_size=tuple(map(float, draw.uv_size)),
            uv_motion=(*paint.uv_offset, *paint.uv_scale) if "USE_UV_ANIM" in material.defines else _STILL,
            tint=paint.color,
            second_tint=paint.second_color,
            overlay=paint.overlay if "USE_OVERLAY" in material.defines else _CLEAR,
            light=daylight * paint.light_multiplier,
            shaded=style.shaded and "UNSHADED" not in material.defines,
            seconds=time % 3600.0,
            slots=len(draw.textures),
            bones=SAMPLER_SLOTS,
            glow=_GLOW_SLOT,
            **{f"image{slot}": slot for slot in range(SAMPLER_SLOTS)},
        )
        GL.glActiveTexture(GL.GL_TEXTURE0 + SAMPLER_SLOTS)
        self._bones.bind(draw.posed.matrices, draw.visible, eyes_of_solids(draw, view_projection))
        for slot, texture in reversed(list(enumerate(draw.textures))):
            GL.glActiveTexture(GL.GL_TEXTURE0 + slot)
            self._images[texture].bind(slot in material.repeats)
        self._meshes[draw.mesh].draw(GL.GL_TRIANGLES)


def _uploaded(mesh: Mesh) -> VertexArray:
    attributes = mesh.positions, face_planes(mesh), mesh.uvs, mesh.bones[:, None], mesh.uv_limits
    return VertexArray(attributes, mesh.triangles)
