"""One instant of a subject: all that the renderer, the panels and the exporters get."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..model.clip import Channel
from ..model.geometry import Geometry
from ..model.material import CUT_OUT, Material
from ..model.mesh import Mesh, mesh_of
from ..model.space import Flags, Floats, Vec3
from ..model.texture import Texture
from ..molang import Text
from ..molang.values import LARGEST, flattened
from .drawing.paint import Paint
from .layers import Layer
from .skeleton import Pose
from .sprites import Sprites, oldest_first


@dataclass(frozen=True, eq=False)
class Posed:
    """One geometry at this instant."""

    geometry: Geometry
    pose: Pose
    matrices: Floats
    """(bones, 4, 4) in model space, without the entity's scale."""

    def placed(self, mesh: Mesh, wanted: Flags | slice = slice(None)) -> Floats:
        """(n, 3): where the `wanted` vertices are, in model space."""
        matrices = self.matrices[mesh.bones[wanted], :3]
        return np.einsum("nij,nj->ni", matrices[:, :, :3], mesh.positions[wanted]) + matrices[:, :, 3]


class Draw(NamedTuple):
    posed: Posed
    visible: Flags
    """For each bone."""
    textures: tuple[Texture, ...]
    """The sampler slots: at least one."""
    material: Material = CUT_OUT
    paint: Paint = Paint()
    render_controller: str = ""
    of_pass: object = None
    """The same for all draws of one pass."""
    surface: int | None = None
    """Only the faces of this one of the geometry's surfaces."""

    @property
    def mesh(self) -> Mesh:
        return mesh_of(self.posed.geometry, self.surface)

    @property
    def uv_size(self) -> tuple[float, float]:
        """What the mesh's UVs are divided by."""
        geometry = self.posed.geometry
        own = geometry.surfaces[self.surface or 0].uv_size if geometry.surfaces else None
        return own or geometry.texture_size or self.textures[0].size

    def vertices(self) -> Floats:
        """(n, 3): where the visible vertices are, in model space."""
        return self.posed.placed(self.mesh, self.visible[self.mesh.bones])


@dataclass(frozen=True, eq=False)
class Frame:
    time: float
    body: Posed
    """The first geometry that is drawn, or the default one when nothing is."""
    draws: tuple[Draw, ...]
    scale: Vec3
    """The entity's, about its origin."""
    states: Mapping[str, str]
    """Controller identifier -> current state."""
    values: Mapping[str, float]
    """Every query and variable as the step left it."""
    layers: Sequence[Layer]
    companions: tuple["Frame", ...] = ()
    """The holder and the attachables, each on its own. Their draws are among `draws` too."""
    server_states: Mapping[str, str] = field(default_factory=dict)
    """Those of the behaviour pack's controllers."""
    find_particles: Callable[[], tuple[Sprites, ...]] = tuple
    """They are simulated when first asked for, so that ghosts, trails and searches do not pay for them."""
    effect_reach: Callable[[], Floats] | None = None
    """Where the subject is an effect: gives (n, 3) points around its particles, in model units."""

    @property
    def particles(self) -> tuple[Sprites, ...]:
        return self.find_particles()

    @property
    def particle_count(self) -> int:
        return sum(len(sprites.ages) for sprites in self.particles)

    @property
    def matrices(self) -> Floats:
        """(bones, 4, 4) of the first geometry, in the order of its bones."""
        return self.body.matrices

    @cached_property
    def vertices(self) -> Floats:
        """(n, 3): every corner that is drawn, in model space, without the entity's scale."""
        with np.errstate(all="ignore"):
            vertices = np.concatenate([np.empty((0, 3)), *(draw.vertices() for draw in self.draws)])
        return vertices[np.isfinite(vertices).all(axis=1)]

    @property
    def bounds(self) -> Floats | None:
        """(2, 3): the least and the greatest corner of `vertices`."""
        vertices = self.vertices
        return np.array([vertices.min(axis=0), vertices.max(axis=0)]) if len(vertices) else None

    def flat_values(self, prefix: str = "") -> dict[str, float]:
        """Those of `values` whose names start so, with each struct as its members."""
        # Sorted, so that a pinned member comes after its struct and wins.
        stored = sorted(name for name in self.values if name.startswith(prefix))
        return dict(leaf for name in stored for leaf in flattened(name, self.values[name]))

    def to_dict(self) -> dict[str, Any]:
        """Plain, finite JSON, which holds no path of the user's disk."""
        return {
            "time": self.time,
            "bones": self._bones(),
            "bounds": None if self.bounds is None else _plain(self.bounds),
            "scale": _plain(self.scale),
            "states": dict(self.states),
            "variables": self._variables(),
            "passes": self._passes(),
            "particles": self._particles(),
        }

    def _particles(self) -> list[dict[str, Any]]:
        columns = oldest_first(self.particles) if self.particles else {}
        return [
            dict(zip(columns, row, strict=True)) for row in zip(*map(_plain, columns.values()), strict=True)
        ]

    def _passes(self) -> list[dict[str, Any]]:
        described = []
        for _, group in itertools.groupby(self.draws, key=lambda draw: draw.of_pass):
            first, *rest = group
            textures = [
                *first.textures,
                *(draw.textures[0] for draw in rest if draw.surface != first.surface),
            ]
            described.append(
                {
                    "render_controller": first.render_controller,
                    "geometry": first.posed.geometry.id,
                    "textures": [texture.path for texture in textures if texture.path],
                }
            )
        return described

    def _bones(self) -> dict[str, dict[str, Any]]:
        bones = self.body.geometry.bones
        offsets = _plain(self.body.pose.offsets().transpose(2, 0, 1))
        matrices = _plain(self.matrices[:, :3].reshape(-1, 12))
        visible = np.zeros(len(bones), bool)
        for draw in self.draws:
            if draw.posed is self.body:
                visible |= draw.visible
        described: dict[str, dict[str, Any]] = {}
        for bone, offset, matrix, shown in zip(bones, offsets, matrices, visible.tolist(), strict=True):
            channels = {channel.key: offset[channel] for channel in Channel}
            described.setdefault(
                bone.name, channels | {"matrix": matrix, "visible": shown and not bone.never_render}
            )
        return described

    def _variables(self) -> dict[str, float | str]:
        leaves = self.flat_values("variable.").items()
        return {name: value.text if isinstance(value, Text) else _shortest(value) for name, value in leaves}


def _plain(numbers: ArrayLike) -> Any:
    finite = np.nan_to_num(np.asarray(numbers, float), posinf=0.0, neginf=0.0)
    return (np.round(np.clip(finite, -LARGEST, LARGEST), 6) + 0.0).tolist()


def _shortest(value: float) -> float:
    """A float32 with no more digits than it has: 0.1, not 0.10000000149."""
    return float(str(np.float32(value))) + 0.0 if np.isfinite(value) else 0.0
