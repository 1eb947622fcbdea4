"""A material's flags as shader defines and OpenGL state."""

from ...engine.model import Material
from .gl import GL

SHADER_DEFINES = frozenset(
    (
        "ALPHA_TEST",
        "COLOR_SECOND_TEXTURE",
        "GLINT",
        "MASKED_MULTITEXTURE",
        "MULTIPLICATIVE_TINT",
        "MULTI_COLOR_TINT",
        "NO_TEXTURE",
        "SOLID_ONLY",
        "USE_COLOR_MASK",
        "USE_EMISSIVE",
        "USE_MULTITEXTURE",
        "USE_ONLY_EMISSIVE",
    )
)
"""Those that `entity.frag` knows. No other name from a pack reaches the shader compiler.

What a uniform can switch off is left out, since in software each program takes a megabyte.
"""

_SEE_THROUGH = frozenset(("Blending", "DisableCulling", "DisableDepthWrite"))
PREMULTIPLIED = Material("blend", frozenset(("BLENDED",)), _SEE_THROUGH, "One")
ADDITIVE = Material("add", frozenset(("BLENDED", "ADDITIVE")), _SEE_THROUGH, "One", "One")

_BLEND_FACTORS = {
    "Zero": GL.GL_ZERO,
    "One": GL.GL_ONE,
    "SourceColor": GL.GL_SRC_COLOR,
    "OneMinusSrcColor": GL.GL_ONE_MINUS_SRC_COLOR,
    "DestColor": GL.GL_DST_COLOR,
    "OneMinusDestColor": GL.GL_ONE_MINUS_DST_COLOR,
    "SourceAlpha": GL.GL_SRC_ALPHA,
    "OneMinusSrcAlpha": GL.GL_ONE_MINUS_SRC_ALPHA,
    "DestAlpha": GL.GL_DST_ALPHA,
}
_DEPTH_FUNCTIONS = {
    "Always": GL.GL_ALWAYS,
    "Equal": GL.GL_EQUAL,
    "NotEqual": GL.GL_NOTEQUAL,
    "Less": GL.GL_LESS,
    "Greater": GL.GL_GREATER,
    "GreaterEqual": GL.GL_GEQUAL,
}


def shader_defines(material: Material) -> frozenset[str]:
    defines = material.defines & SHADER_DEFINES
    if not material.is_blended:
        return defines
    return defines | {
        "ADDITIVE" if material.blend_source == "One" == material.blend_destination else "BLENDED"
    }


def apply_states(material: Material) -> None:
    states = material.states
    _switch(GL.GL_CULL_FACE, "DisableCulling" not in states)
    GL.glCullFace(GL.GL_FRONT if "InvertCulling" in states else GL.GL_BACK)
    GL.glDepthMask("DisableDepthWrite" not in states)
    GL.glColorMask(*["DisableColorWrite" not in states] * 4)
    depth_function = _DEPTH_FUNCTIONS.get(material.depth_function, GL.GL_LEQUAL)
    GL.glDepthFunc(GL.GL_ALWAYS if "DisableDepthTest" in states else depth_function)
    _switch(GL.GL_BLEND, material.is_blended)
    if material.is_blended:
        source = _BLEND_FACTORS.get(material.blend_source, GL.GL_SRC_ALPHA)
        destination = _BLEND_FACTORS.get(material.blend_destination, GL.GL_ONE_MINUS_SRC_ALPHA)
        # Alpha always gathers as coverage, so that a transparent picture stays premultiplied.
        GL.glBlendFuncSeparate(source, destination, GL.GL_ONE, GL.GL_ONE_MINUS_SRC_ALPHA)


def _switch(capability: int, on: bool) -> None:
    (GL.glEnable if on else GL.glDisable)(capability)
