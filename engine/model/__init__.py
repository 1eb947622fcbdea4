"""Frozen definitions. Every file format becomes these, and nothing that plays them knows the format."""

from .action import Action, Command, Particle, Sound
from .clip import TICKS_PER_SECOND, Axis, Channel, Clip, Interpolation, Keys, Loop, Track, Turns
from .controller import Controller, State
from .effect import Billboard, Blending
from .geometry import Bone, Geometry
from .material import CUT_OUT, Material
from .mesh import Mesh
from .sound import CHANNELS, FULL_SCALE, SAMPLE_RATE, Pcm, Recording, Samples
from .space import UNITS_PER_BLOCK, Flags, Floats, Placement, Vec3, rotations, shifted, transformed
from .texture import Pixels, Texture
