"""One instant of a scene: all that the renderer, the panels and the exporters get."""

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..model.clip import Channel
from ..model.effect import Effect
from ..model.geometry import Geometry
from ..model.item import Item
from ..model.material import CUT_OUT, Material
from ..model.mesh import Mesh, mesh_of
from ..model.space import Flags, Floats, Placement, Vec3, transformed
from ..model.texture import Texture
from ..molang import Text
from ..molang.values import LARGEST, flattened
from .client.layers import Layer
from .client.skeleton import Pose
from .drawing.paint import Paint
from .events import ActorId, lead_of
from .server.state import Seat, ServerState


class Sprites(NamedTuple):
    """Sprites are the particles of one emitter, a column for each, in blocks along the model's axes."""

    actor: str
    """The actor of the description whose key or state began it."""
    effect: Effect
    texture: Texture
    positions: Floats
    """(3, n), from where the subject stands now."""
    sizes: Floats
    """(2, n) half extents."""
    colours: Floats
    """(4, n), before the material and the light."""
    uvs: Floats
    """(4, n): u, v, width and height, in the texels that the effect declares."""
    spins: Floats
    directions: Floats
    ages: Floats
    basis: Floats
    """(3, 3): the emitter's axes."""


def oldest_first(batches: Sequence[Sprites]) -> dict[str, Floats]:
    """A row for each particle, under the names that `Frame.to_dict` gives."""
    order = np.argsort(-np.concatenate([it.ages for it in batches]), kind="stable")
    fields = {"position": "positions", "size": "sizes", "color": "colours", "uv": "uvs"}
    return {key: np.hstack([getattr(it, name) for it in batches]).T[order] for key, name in fields.items()}


@dataclass(frozen=True, eq=False)
class Posed:
    """This is one geometry of one actor at one instant."""

    actor: ActorId
    placement: Placement
    geometry: Geometry
    pose: Pose
    matrices: Floats
    """(bones, 4, 4) in model space, without the entity's scale."""

    def placed(self, mesh: Mesh, wanted: Flags | slice = slice(None)) -> Floats:
        """(n, 3): where the `wanted` vertices are, in model space."""
        matrices = self.matrices[mesh.bones[wanted], :3]
        return np.einsum("nij,nj->ni", matrices[:, :, :3], mesh.positions[wanted]) + matrices[:, :, 3]


class Draw(NamedTuple):
    """A draw is a posed geometry with one material and its textures: one call of the renderer."""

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
    item: str = ""
    """The slot of the sprite or block that it shows, or `cargo`. It is empty for a draw of a pass."""

    @property
    def mesh(self) -> Mesh:
        return mesh_of(self.posed.geometry, self.surface)

    @property
    def transform(self) -> Floats:
        """(4, 4), from model space to the scene's, with the entity's scale."""
        return self.posed.placement.matrix

    @property
    def uv_size(self) -> tuple[float, float]:
        """What the mesh's UVs are divided by."""
        geometry = self.posed.geometry
        own = geometry.surfaces[self.surface or 0].uv_size if geometry.surfaces else None
        return own or geometry.texture_size or self.textures[0].size

    def vertices(self) -> Floats:
        """(n, 3): where the visible vertices are, in model space."""
        return self.posed.placed(self.mesh, self.visible[self.mesh.bones])


class ActorFrame(NamedTuple):
    """An actor's frame is that actor at one instant, without what is mounted on it."""

    body: Posed
    """The first geometry that is drawn, or the default one when nothing is."""
    draws: tuple[Draw, ...]
    holder: ActorId | None
    """The actor that it is mounted on, whose placement it has."""
    states: Mapping[str, str]
    """Controller identifier -> current state."""
    server_states: Mapping[str, str]
    """Those of the behaviour pack's controllers."""
    values: Mapping[str, float]
    """Every query and variable as the step left it."""
    layers: Sequence[Layer]
    server: ServerState | None = None
    """None unless its behaviour pack runs."""
    mount: ActorId | None = None
    """Whom it rides."""
    spawned: ServerState | None = None
    """An entity has one even with the server off."""
    seats: Sequence[Seat] = ()
    """While it is ridden, those that its riders take."""
    items: Mapping[str, Item] = {}
    """What it holds and wears, by slot."""

    @property
    def box(self) -> tuple[float, float] | None:
        """An entity's collision box, as width and height in blocks with its scale."""
        return self.spawned and self.spawned.box

    @property
    def is_burning(self) -> bool:
        return self.spawned is not None and bool(self.values.get("query.is_on_fire"))

    def flat_values(self, prefix: str = "") -> dict[str, float]:
        """Those of `values` whose names start so, with each struct as its members."""
        # Sorted, so that a pinned member comes after its struct and wins.
        stored = sorted(name for name in self.values if name.startswith(prefix))
        return dict(leaf for name in stored for leaf in flattened(name, self.values[name]))


@dataclass(frozen=True, eq=False)
class Frame:
    """A frame is every actor at one instant. Its own properties describe the actor that it addresses."""

    time: float
    actors: Mapping[ActorId, ActorFrame]
    """Each actor of the description comes before its holder and its attachables."""
    addressed: ActorId
    draws: tuple[Draw, ...]
    """Those of all actors, in order."""
    find_particles: Callable[[], tuple[Sprites, ...]] = tuple
    """They are simulated when first asked for, so that ghosts, trails and searches do not pay for them."""
    effect_reach: Callable[[], Floats] | None = None
    """Where the subject is an effect: gives (n, 3) points around its particles, in model units."""

    @property
    def own(self) -> ActorFrame:
        return self.actors[self.addressed]

    @property
    def group(self) -> dict[ActorId, ActorFrame]:
        """The addressed actor, then its holder and its attachables."""
        return {name: it for name, it in self.actors.items() if lead_of(name) == self.addressed}

    @property
    def body(self) -> Posed:
        return self.own.body

    @property
    def matrices(self) -> Floats:
        """(bones, 4, 4) of the first geometry, in the order of its bones."""
        return self.actors[self.addressed].body.matrices

    @property
    def scale(self) -> Vec3:
        """The entity's, about its origin."""
        return self.body.placement.scale

    @property
    def states(self) -> Mapping[str, str]:
        return self.own.states

    @property
    def values(self) -> Mapping[str, float]:
        return self.own.values

    @property
    def layers(self) -> Sequence[Layer]:
        return self.own.layers

    @property
    def particles(self) -> tuple[Sprites, ...]:
        """Those of all actors."""
        return self.find_particles()

    @property
    def particle_count(self) -> int:
        return sum(len(sprites.ages) for sprites in self.particles)

    @cached_property
    def vertices(self) -> Floats:
        """(n, 3): every corner that is drawn of the group, in model space, without the entity's scale."""
        return _finite(draw.vertices() for draw in self._own_draws())

    @cached_property
    def scene_vertices(self) -> Floats:
        """(n, 3): every corner that is drawn of any actor, where the camera sees it."""
        return _finite(transformed(draw.transform, draw.vertices()) for draw in self.draws)

    @property
    def bounds(self) -> Floats | None:
        """(2, 3): the least and the greatest corner of `vertices`."""
        vertices = self.vertices
        return np.array([vertices.min(axis=0), vertices.max(axis=0)]) if len(vertices) else None

    def to_dict(self) -> dict[str, Any]:
        """Plain, finite JSON, which holds no path of the user's disk."""
        others = {}
        for name in (it for it in self.actors if it == lead_of(it) != self.addressed):
            position, yaw, _ = self.actors[name].body.placement
            place = {"actors": {}, "position": _plain(position), "yaw": _plain(yaw)}
            others[name] = replace(self, addressed=name)._described() | place
        return self._described() | {"actors": others}

    def _own_draws(self) -> list[Draw]:
        return [draw for draw in self.draws if lead_of(draw.posed.actor) == self.addressed]

    def _described(self) -> dict[str, Any]:
        return {
            "time": self.time,
            "bones": self._bones(),
            "bounds": None if self.bounds is None else _plain(self.bounds),
            "scale": _plain(self.scale),
            "states": dict(self.own.states),
            "variables": self._variables(),
            "passes": self._passes(),
            "items": [self._item(slot, item) for slot, item in self.own.items.items()],
            "particles": self._particles(),
            "server": self.own.server and self.own.server.to_dict(),
        }

    def _item(self, slot: str, item: Item) -> dict[str, Any]:
        worn = self.actors.get(f"{self.addressed}/{slot}")
        draws = worn.draws if worn else [draw for draw in self.own.draws if draw.item == slot]
        drawn_as = "attachable" if worn else item.model.drawn_as if draws and item.model else None
        paths = (texture.path for draw in draws for texture in draw.textures if texture.path)
        points = _finite(draw.vertices() for draw in draws)
        bounds = _plain([points.min(axis=0), points.max(axis=0)]) if len(points) else None
        textures = list(dict.fromkeys(paths))
        return {"slot": slot, "id": item.id, "drawn_as": drawn_as, "textures": textures, "bounds": bounds}

    def _particles(self) -> list[dict[str, Any]]:
        own = [it for it in self.particles if it.actor == self.addressed]
        columns = oldest_first(own) if own else {}
        return [
            dict(zip(columns, row, strict=True)) for row in zip(*map(_plain, columns.values()), strict=True)
        ]

    def _passes(self) -> list[dict[str, Any]]:
        described = []
        of_passes = (draw for draw in self._own_draws() if not draw.item)
        for _, group in itertools.groupby(of_passes, key=lambda draw: draw.of_pass):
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
        leaves = self.own.flat_values("variable.").items()
        return {name: value.text if isinstance(value, Text) else _shortest(value) for name, value in leaves}


def _finite(parts: Iterable[Floats]) -> Floats:
    with np.errstate(all="ignore"):
        points = np.concatenate([np.empty((0, 3)), *parts])
    return points[np.isfinite(points).all(axis=1)]


def _plain(numbers: ArrayLike) -> Any:
    finite = np.nan_to_num(np.asarray(numbers, float), posinf=0.0, neginf=0.0)
    return (np.round(np.clip(finite, -LARGEST, LARGEST), 6) + 0.0).tolist()


def _shortest(value: float) -> float:
    """A float32 with no more digits than it has: 0.1, not 0.10000000149."""
    return float(str(np.float32(value))) + 0.0 if np.isfinite(value) else 0.0
