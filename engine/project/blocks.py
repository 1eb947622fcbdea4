"""From a block's components to a geometry that brings its textures along."""

import weakref
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..diagnostics import Code, Source, nearest
from ..formats import Entry, Kind
from ..model.block import CROSS, FULL_BLOCK, Block, BlockLook, BlockMaterials, BlockShape, MaterialInstance
from ..model.entity import Entity, Reference
from ..model.geometry import SIDES, Bone, BoxUV, Cube, Face, Geometry, Surface
from ..model.item import ItemModel
from ..model.material import Material
from ..model.mesh import faces_of, mesh_of
from ..model.texture import PLAIN, Texture
from ..runtime.client.program import EntityFacts, Program, link
from ..runtime.drawing.blocks import BlockAppearance, at_rest, visible_bones
from .atlases import TERRAIN_ATLAS, Atlases, tinted
from .library import Library

LARGEST_BLOCK = 30
"""Model units, along each axis and from the origin."""

BLOCK_TOO_LARGE = Code(
    "block-too-large",
    "error",
    "{id} spans {size} units, but a block must fit into 30 on each axis and stay within 30 of its origin",
)
MIXED_RENDER_METHODS = Code(
    "mixed-render-methods",
    "warning",
    "the material instances of a block must share one render method: {names}",
)
UNKNOWN_RENDER_METHOD = Code(
    "unknown-render-method", "warning", "the render method '{name}' is unknown, and is drawn opaque"
)

_RENDER_METHODS = {
    "opaque": Material("opaque"),
    "double_sided": Material("double_sided", states=frozenset(["DisableCulling"])),
    "blend": Material("blend", states=frozenset(["Blending"])),
    "alpha_test": Material("alpha_test", frozenset(["ALPHA_TEST"]), frozenset(["DisableCulling"])),
    "alpha_test_single_sided": Material("alpha_test_single_sided", frozenset(["ALPHA_TEST"])),
}
_GREEN, _BLUE = (0.47, 0.75, 0.35, 1.0), (0.25, 0.46, 0.89, 1.0)
"""They stand in for the biome's colours."""
_TILE = (16.0, 16.0)
_WHOLE = Face((0.0, 0.0, *_TILE))
_BUILT_IN = {
    FULL_BLOCK: (Cube((-8.0, 0.0, -8.0), (8.0, 16.0, 8.0), (_WHOLE,) * 6),),
    CROSS: tuple(
        Cube((-8.0, 0.0, 0.0), (8.0, 16.0, 0.0), (_WHOLE, _WHOLE, *[None] * 4), rotation=(0.0, turn, 0.0))
        for turn in (45.0, -45.0)
    ),
}


class BlockModels:
    """Block models are the textured geometries of the add-on's blocks and of those in `blocks.json`."""

    def __init__(self, library: Library, servers: Library, atlases: Atlases) -> None:
        self._library, self._servers, self._atlases = library, servers, atlases
        self._textured = weakref.WeakValueDictionary[tuple[object, ...], Geometry]()

    def entries(self) -> dict[str, Entry]:
        """The add-on's own blocks, which may also have been opened as lone files."""
        return {
            key: entry
            for side in (self._library, self._servers)
            for key, entry in side.entries(Kind.BLOCK, side.stack.own).items()
        }

    def find(self, identifier: str) -> Block | None:
        entry = self._servers.find(Kind.BLOCK, identifier) or self._library.find(Kind.BLOCK, identifier)
        return entry and self._servers.build(entry)

    def program(self, entry: Entry, texture: Texture | None) -> Program:
        """A block plays as an entity with no animations, whose inputs are its states."""
        block: Block = self._servers.build(entry)
        entity = Entity("", entry.source)
        appearance = BlockAppearance(entity, self._library, texture, block, self.geometry)
        idle = {key: values[0] for key, values in block.inputs.items()}
        facts = EntityFacts(idle_values=idle, block_states=block.inputs)
        return replace(link(entity, self._library), appearance=appearance, entity_facts=facts)

    def geometry(self, block: Block, look: BlockLook) -> Geometry:
        """The same one for all looks that differ only in their transformation and in which bones show."""
        named = look.shape.geometry if look.shape else Reference(FULL_BLOCK, block.source)
        key = block.id, named.target, look.materials, look.light
        if (textured := self._textured.get(key)) is None:
            materials = look.materials or self._plain_materials(block.id, is_carried=False)
            textured = self._with_surfaces(self._bare(named), materials, look.light or 0.0)
            self._textured[key] = self._library.kept(textured)
        return textured

    def as_item(self, identifier: str, shape: str = FULL_BLOCK) -> ItemModel | None:
        """An add-on's block in its default state, or else one of `blocks.json` in a built-in `shape`."""
        if block := self.find(identifier):
            scope = block.default_scope()
            look = block.look_in(scope).under(block.as_item)
            geometry = self.geometry(block, look)
            shown = zip(geometry.bones, visible_bones(geometry, look, scope), strict=True)
            bones = tuple(bone if shows else replace(bone, never_render=True) for bone, shows in shown)
            return ItemModel("block", replace(geometry, bones=bones), geometry.displays)
        if materials := self._plain_materials(identifier, is_carried=True):
            bare = self._bare(Reference(shape, materials.source))
            return ItemModel("block", self._with_surfaces(bare, materials, 0.0))
        return None

    def on_its_block(self, identifier: str) -> Geometry | None:
        """A geometry as the first block that uses it wears it. None if no block does."""
        found = self._users.get(identifier.lower())
        return found and self.geometry(*found)

    def check(self, entry: Entry) -> None:
        """Report what the game would refuse or miss in any of a block's permutations."""
        block: Block = self._servers.build(entry)
        for look in (block.base, block.as_item, *(look for _, look in block.permutations)):
            if look.shape:
                self._check_size(look.shape)
            if look.materials:
                instances = look.materials.instances.values()
                for instance in instances:
                    self._surface(instance, 0.0)
                if len(names := sorted({it.render_method for it in instances})) > 1:
                    report = self._library.problems.report
                    report(MIXED_RENDER_METHODS, look.materials.source, names=", ".join(names))

    def _check_size(self, shape: BlockShape) -> None:
        geometry = self._bare(shape.geometry)
        points = at_rest(geometry).placed(mesh_of(geometry))
        size = np.ptp(points, axis=0) if len(points) else np.zeros(3)
        if max(size.max(), np.abs(points).max(initial=0.0)) > LARGEST_BLOCK + 0.01:
            spans = " x ".join(f"{side:.4g}" for side in size)
            self._library.problems.report(BLOCK_TOO_LARGE, geometry.source, id=geometry.id, size=spans)

    @cached_property
    def _users(self) -> dict[str, tuple[Block, BlockLook]]:
        """By geometry. A block's default look counts before any block's other looks."""
        blocks: list[Block] = [self._servers.build(entry) for _, entry in sorted(self.entries().items())]
        looks = [(block, block.look_in(block.default_scope())) for block in blocks]
        looks += [(block, look) for block, default in looks for look in _other_looks(block, default)]
        return {it.shape.geometry.target.lower(): (block, it) for block, it in reversed(looks) if it.shape}

    def _bare(self, named: Reference) -> Geometry:
        """A geometry that is missing is reported, and drawn as a cube."""
        name = named.target.lower()
        if name not in _BUILT_IN and (geometry := self._library.geometry(named)):
            return geometry
        name = name if name in _BUILT_IN else FULL_BLOCK
        return Geometry(name, named.source, (Bone("block", -1, named.source, cubes=_BUILT_IN[name]),))

    def _plain_materials(self, identifier: str, is_carried: bool) -> BlockMaterials | None:
        """From `blocks.json`, which names no render method: the images' alpha tells which is meant."""
        if not (sides := self._atlases.sides_of(identifier, is_carried)):
            return None
        alphas = [self._atlases.texture(TERRAIN_ATLAS, key).pixels[..., 3] for key in sides.values()]
        is_clear = any(((alpha > 0) & (alpha < 255)).mean() > 0.5 for alpha in alphas)
        method = "blend" if is_clear else "alpha_test_single_sided"
        source: Source = next(iter(sides.values())).source
        return BlockMaterials(source, {side: MaterialInstance(key, method) for side, key in sides.items()})

    def _with_surfaces(self, geometry: Geometry, materials: BlockMaterials | None, light: float) -> Geometry:
        instances = materials.instances if materials else {}
        surfaces: dict[object, tuple[int, Surface]] = {}

        def number(side: str, name: str) -> int:
            instance = _instance_for(instances, side, name)
            key = instance and (instance.texture.target.lower(), *instance[1:])
            if key not in surfaces:
                surfaces[key] = len(surfaces), self._surface(instance, light) if instance else Surface(PLAIN)
            return surfaces[key][0]

        bones = tuple(
            replace(
                bone,
                cubes=tuple(_with_numbered_faces(cube, number) for cube in bone.cubes),
                meshes=tuple(mesh._replace(surface=number("", "")) for mesh in bone.meshes),
            )
            for bone in geometry.bones
        )
        used = tuple(surface for _, surface in surfaces.values())
        return replace(geometry, bones=bones, texture_size=geometry.texture_size or _TILE, surfaces=used)

    def _surface(self, instance: MaterialInstance, light: float) -> Surface:
        texture = self._atlases.texture(TERRAIN_ATLAS, instance.texture)
        if instance.tint_method != "none":
            texture = tinted(texture, _BLUE if instance.tint_method == "water" else _GREEN)
        # The methods that end so differ from the others only in the distance.
        if (material := _RENDER_METHODS.get(instance.render_method.removesuffix("_to_opaque"))) is None:
            material, name = _RENDER_METHODS["opaque"], instance.render_method
            report = self._library.problems.report
            report(UNKNOWN_RENDER_METHOD, instance.texture.source, nearest(name, _RENDER_METHODS), name=name)
        if not instance.face_dimming:
            material = replace(material, defines=material.defines | {"UNSHADED"})
        return Surface(texture, material, glows=light)


def _other_looks(block: Block, default: BlockLook) -> Iterator[BlockLook]:
    yield from (default.under(change) for _, change in block.permutations)
    yield default.under(block.as_item)
    yield default.under(block.base)


def _instance_for(instances: Mapping[str, MaterialInstance], side: str, name: str) -> MaterialInstance | None:
    """By the name that the face gives, then by its side, then the one for all, then any."""
    return next((instances[key] for key in (name, side, "*", *instances) if key in instances), None)


def _with_numbered_faces(cube: Cube, number: Callable[[str, str], int]) -> Cube:
    sides = zip(SIDES, faces_of(cube), strict=True)
    faces = tuple(face and face._replace(surface=number(side, face.instance)) for side, face in sides)
    used = {face.surface for face in faces if face}
    if isinstance(cube.uv, BoxUV) and len(used) == 1:
        return cube._replace(uv=cube.uv._replace(surface=used.pop()))
    return cube._replace(uv=faces)
