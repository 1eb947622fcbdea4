"""An entity's render controllers, and the geometries, textures and materials that they choose among.

Each resource is loaded when it is first chosen: an entity may declare hundreds and show one.
"""

import fnmatch
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, lru_cache

import numpy as np

from ....resources import read_table
from ...diagnostics import Code, nearest
from ...language import marked, tr
from ...model.entity import Entity, Reference, References, default_of
from ...model.geometry import Bone, BoxUV, Cube, Geometry, TextureMesh, Triangles
from ...model.material import CUT_OUT, Material
from ...model.mesh import extruded
from ...model.render_controller import BoneRule, RenderController
from ...model.space import ORIGIN, Flags, Vec3, flip_angles, flip_point, rotations, shifted
from ...model.texture import PLAIN, Texture, missing_pixels
from ...molang import Expression, Scope, Text, compile_expression
from ..client.definitions import Definitions
from ..client.skeleton import ROOT_HEIGHT
from . import paint

Part = tuple[Material, Flags]
"""A material, and the bones that show with it."""

_MOST_REMEMBERED = 64


class PassNode:
    """A pass node is one render controller as an entity uses it."""

    def __init__(self, controller: RenderController, condition: Expression | None) -> None:
        self.controller = controller
        self.condition = condition
        fixed = {name: [item.fixed_value for item in items] for name, items in controller.arrays.items()}
        self._arrays = {name: [value or 0.0 for value in values] for name, values in fixed.items()}
        self._computed = [name for name, values in fixed.items() if None in values]
        self._parts: dict[tuple[object, ...], list[Part]] = {}

    def show_arrays(self, scope: Scope) -> None:
        scope.arrays = arrays = self._arrays.copy() if self._computed else self._arrays
        for name in self._computed:
            arrays[name] = [item.run(scope) for item in self.controller.arrays[name]]

    def parts(self, geometry: Geometry, shown: Sequence[bool], materials: Sequence[Material]) -> list[Part]:
        """`shown` has the outcome of each visibility rule; `materials` the default, then each rule's."""
        key = (geometry, *shown, *materials)
        if (parts := self._parts.get(key)) is None:
            if len(self._parts) >= _MOST_REMEMBERED:
                self._parts.clear()
            visible = self._by_rules(geometry, self.controller.visibility, shown, True).astype(bool)
            distinct = list(dict.fromkeys(materials))
            numbers = [distinct.index(material) for material in materials[1:]]
            chosen = self._by_rules(geometry, self.controller.materials, numbers, 0)
            every = ((material, visible & (chosen == number)) for number, material in enumerate(distinct))
            parts = self._parts[key] = [part for part in every if (part[1] & geometry.solid_bones).any()]
        return parts

    def _by_rules(
        self, geometry: Geometry, rules: Sequence[BoneRule], outcomes: Sequence[int], otherwise: int
    ) -> np.ndarray:
        names = tuple(bone.name for bone in geometry.bones)
        result = np.full(len(names), int(otherwise))
        for rule, outcome in zip(rules, outcomes, strict=True):
            result[_matching(names, rule.pattern)] = outcome
        return result


@lru_cache(maxsize=4096)
def _matching(names: tuple[str, ...], pattern: str) -> Flags:
    only_stars = re.sub(r"[\[?]", r"[\g<0>]", pattern.lower())
    return np.array([fnmatch.fnmatchcase(name.lower(), only_stars) for name in names], bool)


UNDECLARED_RESOURCE = Code(
    "undeclared-resource", "error", "{entity} declares no {kind} called '{name}'", cause=("file", "entity")
)

_KINDS = {"geometry": marked("geometry"), "texture": marked("texture"), "material": marked("material")}


_PLAYER, _DEFAULT_SKIN = "minecraft:player", "textures/entity/steve"


def _skin_of(entity: Entity) -> References:
    """The game supplies a player's skin, so packs get away with declaring none."""
    return {"default": Reference(_DEFAULT_SKIN, entity.source)} if entity.id == _PLAYER else {}


class Appearance:
    """An appearance loads the geometries, textures and materials that an entity's passes choose."""

    def __init__(
        self,
        entity: Entity,
        definitions: Definitions,
        chosen_texture: Texture | None = None,
        geometries: References | None = None,
    ) -> None:
        """`chosen_texture` is the user's, in place of the first pass's. `geometries` replace the entity's."""
        self.entity, self.chosen_texture = entity, chosen_texture
        self._definitions = definitions
        self._declared: Mapping[str, References] = {
            "geometry": {**entity.geometries, **(geometries or {})},
            "texture": {**_skin_of(entity), **entity.textures},
            "material": entity.materials,
        }
        self._geometries: dict[Reference, Geometry | None] = {}
        self._texture, self._material = cache(definitions.texture), cache(definitions.material)

    @cached_property
    def passes(self) -> tuple[PassNode, ...]:
        """One that is missing draws the defaults, and so does an entity that lists none."""
        listed = [
            (
                self._definitions.render_controller(reference) or RenderController(*reference),
                condition or self._switch_of(reference),
            )
            for reference, condition in self.entity.render_controllers
        ]
        return tuple(PassNode(*pair) for pair in listed or [(RenderController("", self.entity.source), None)])

    @cached_property
    def expressions(self) -> tuple[Expression, ...]:
        """All that drawing runs, with what the game's own code reads to pick colours."""
        own = [it for node in self.passes for it in (node.condition, *node.controller.expressions()) if it]
        if not self.entity.id:
            return tuple(own)
        materials = [self._material(reference) for reference in self.entity.materials.values()]
        pitch = [compile_expression(paint.BODY_PITCH)] if self.entity.id == _PLAYER else []
        return (*own, *paint.expressions_for(materials), *pitch)

    @cached_property
    def default_geometry(self) -> Geometry:
        return self.geometry(None, None) or Geometry("", self.entity.source, ())

    # `value` is what the expression `by` gave. Without one, or if it names nothing, the default is used.

    def geometry(self, value: float | None, by: Expression | None) -> Geometry | None:
        if (reference := self._reference("geometry", value, by)) is None:
            return None
        if reference not in self._geometries:
            found = self._definitions.geometry(reference)
            self._geometries[reference] = found and self._completed(found)
        return self._geometries[reference] or (self.default_geometry if value is not None else None)

    def texture(self, value: float | None, by: Expression | None) -> Texture:
        if isinstance(value, Text) and "/" in value.text:  # a path, as the game supplies for armour trims
            return self._definitions.find_texture(value.text) or _missing(value.text)
        reference = self._reference("texture", value, by)
        return self._texture(reference) if reference else PLAIN

    def material(self, value: float | None, by: Expression | None) -> Material:
        reference = self._reference("material", value, by)
        return self._material(reference) if reference else CUT_OUT

    def declares(self, resource: str, by: Expression) -> bool:
        """Whether `texture.x` and its kin exist. Reports those that do not."""
        kind, _, name = resource.partition(".")
        if name not in (declared := self._declared[kind]) and by.source:
            about = {"entity": self.entity.id, "kind": tr(_KINDS[kind]), "name": name}
            self._definitions.problems.report(
                UNDECLARED_RESOURCE, by.source, nearest(name, declared), **about
            )
        return name in declared

    def _switch_of(self, controller: Reference) -> Expression | None:
        rows = (it for it in read_table("pass_conditions.tsv") if it["entity"] == self.entity.id)
        conditions = (it["condition"] for it in rows if it["render_controller"] == controller.target.lower())
        return next(map(compile_expression, conditions), None)

    def _reference(self, kind: str, value: float | None, by: Expression | None) -> Reference | None:
        declared = self._declared[kind]
        if isinstance(value, Text) and by is not None and value.text.startswith(f"{kind}."):
            name = value.text[len(kind) + 1 :]
            if name in declared or self.declares(value.text, by):
                return declared[name]
        return default_of(declared)

    def _completed(self, geometry: Geometry) -> Geometry:
        def image(name: str) -> Texture:
            reference = self.entity.textures.get(name) or default_of(self.entity.textures)
            return self.chosen_texture or (self._definitions.texture(reference) if reference else PLAIN)

        if self.entity.id:  # a model on its own is shown as its file has it
            geometry = with_missing_bind_poses(assembled(geometry))
        return with_texture_meshes(geometry, image)


@lru_cache(maxsize=16)
def _missing(path: str) -> Texture:
    """The same one in every frame, so that it is uploaded once."""
    return Texture(path, missing_pixels)


def with_missing_bind_poses(geometry: Geometry) -> Geometry:
    """A few published mobs lack the turn that lays a torso, a tail or a hat's brim flat."""
    bones = list(geometry.bones)
    for row in read_table("bind_poses.tsv"):
        index = geometry.find_bone(row["bone"]) if row["geometry"] == geometry.id.lower() else None
        if index is not None and _is_as_published(bones[index], _vector(row["cube"])):
            bones[index] = replace(bones[index], bind_pose=flip_angles(_vector(row["turn"])))
    return geometry if bones == list(geometry.bones) else replace(geometry, bones=tuple(bones))


def _vector(text: str) -> Vec3:
    x, y, z = map(float, text.split())
    return x, y, z


def _is_as_published(bone: Bone, size: Vec3) -> bool:
    if not bone.cubes or {bone.rotation, bone.bind_pose, *(cube.rotation for cube in bone.cubes)} != {ORIGIN}:
        return False
    return np.allclose(np.subtract(bone.cubes[0].high, bone.cubes[0].low), size)


def with_texture_meshes(geometry: Geometry, image: Callable[[str], Texture]) -> Geometry:
    """`image` gives the texture of a short name."""
    if not any(bone.texture_meshes for bone in geometry.bones):
        return geometry

    def solid(bone: Bone) -> Bone:
        sheets = (_sheet(mesh, image(mesh.texture), geometry.texture_size) for mesh in bone.texture_meshes)
        return replace(bone, meshes=(*bone.meshes, *sheets))

    return replace(geometry, bones=tuple(map(solid, geometry.bones)))


def _sheet(mesh: TextureMesh, texture: Texture, declared: tuple[float, float] | None) -> Triangles:
    """Before it is turned it lies in XZ, with the image's top towards -Z and its face upwards."""
    width, height = declared or texture.size
    thickness = 1.0 if mesh.one_unit_thick else width / texture.size[0]
    positions, uvs, *_ = extruded(texture.pixels)
    lying = positions[..., [0, 2, 1]] * (-width, -thickness, height) * mesh.scale
    (turn,) = rotations(mesh.rotation)
    placed = (lying + np.multiply(mesh.local_pivot, (1, 1, -1))) @ turn.T + mesh.position
    # Swapping two axes mirrored it, which turned every triangle over.
    return Triangles(placed[:, ::-1], (uvs * (width, height))[:, ::-1])


def assembled(geometry: Geometry) -> Geometry:
    """Only one that has all the table's parts. A pack that hangs them on a root has a rig of its own."""
    rows = [row for row in read_table("assemblies.tsv") if row["geometry"] == geometry.id.lower()]
    wanted = [(name, row) for row in rows for name in row["bones"].split()]
    parts = {bone.name.lower(): bone for bone in geometry.bones}
    needed = {row["part"] or name for name, row in wanted}
    if not rows or not needed <= parts.keys():
        return geometry
    holders = {geometry.bones[parts[it].parent].name.lower() for it in needed if parts[it].parent >= 0}
    if not holders <= needed - {wanted[0][0]}:
        return geometry

    bones: list[Bone] = []
    places = {name: place for place, (name, _) in enumerate(wanted)}
    for name, row in wanted:
        bone = replace(parts[row["part"] or name], name=name, parent=places.get(row["parent"], -1))
        if row["change"] == "mirrored":
            bone = replace(bone, pivot=flip_point(bone.pivot), cubes=tuple(map(_mirrored, bone.cubes)))
        elif row["change"] == "turned":
            bone = replace(bone, rotation=(0.0, 180.0, 0.0))
        bones.append(_hung(bone, bones[bone.parent].pivot) if bone.parent >= 0 else bone)

    # What a pack adds, such as horns or an editor's empty group, goes along with each copy of its parent.
    copies = {part: [places[it] for it, row in wanted if row["part"] == part] for part in needed}
    copies |= {name: [place] for name, place in places.items()}
    for bone in geometry.bones:
        if (name := bone.name.lower()) in copies:
            continue
        copies[name], parent = [], geometry.bones[bone.parent] if bone.parent >= 0 else None
        for place in copies[parent.name.lower()] if parent else [0]:
            x, y, z = np.subtract(bones[place].pivot, parent.pivot).tolist() if parent else ORIGIN
            copies[name].append(len(bones))
            bones.append(_moved(replace(bone, parent=place), (x, y, z)))
    return replace(geometry, bones=tuple(bones))


def _mirrored(cube: Cube) -> Cube:
    uv = cube.uv._replace(mirror=not cube.uv.mirror) if isinstance(cube.uv, BoxUV) else cube.uv
    return cube._replace(low=(-cube.high[0], *cube.low[1:]), high=(-cube.low[0], *cube.high[1:]), uv=uv)


def _hung(bone: Bone, on: Vec3) -> Bone:
    return _moved(bone, (on[0], on[1] - ROOT_HEIGHT, on[2]))


def _moved(bone: Bone, by: Vec3) -> Bone:
    return replace(bone, pivot=shifted(bone.pivot, by), cubes=tuple(cube.moved(by) for cube in bone.cubes))
