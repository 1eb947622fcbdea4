"""Running an entity's render controllers."""

from collections.abc import Callable, Iterator

from ...model.geometry import Geometry
from ...model.texture import Texture
from ...molang import Scope
from ..frame import Draw, Posed
from .paint import paint_of
from .pass_node import PassNode
from .surfaces import at_its_frame, by_surface
from .wardrobe import Wardrobe

SAMPLER_SLOTS = 3


def draws_of(wardrobe: Wardrobe, scope: Scope, pose: Callable[[Geometry], Posed], time: float) -> list[Draw]:
    """In order. A pass gives one draw for each material that some visible bone has."""
    draws = [draw for node in wardrobe.passes for draw in _pass(node, wardrobe, scope, pose)]
    if wardrobe.chosen_texture and draws:
        return [at_its_frame(draw, time) for draw in _retextured(draws, wardrobe.chosen_texture)]
    return [part for draw in draws for part in by_surface(draw, time)]


def _pass(
    node: PassNode, wardrobe: Wardrobe, scope: Scope, pose: Callable[[Geometry], Posed]
) -> Iterator[Draw]:
    controller = node.controller
    scope.this = 0.0
    if node.condition is not None and not node.condition.run(scope):
        return
    node.show_arrays(scope)
    geometry = wardrobe.geometry(controller.geometry and controller.geometry.run(scope), controller.geometry)
    if geometry is None:
        return
    shown = [bool(rule.value.run(scope)) for rule in controller.visibility]
    materials = [wardrobe.material(rule.value.run(scope), rule.value) for rule in controller.materials]
    if not (parts := node.parts(geometry, shown, [wardrobe.material(None, None), *materials])):
        return
    slots = controller.textures[:SAMPLER_SLOTS]
    textures = tuple(
        [wardrobe.texture(slot.run(scope), slot) for slot in slots] or [wardrobe.texture(None, None)]
    )
    posed, paint = pose(geometry), paint_of(controller, scope)
    for material, visible in parts:
        yield Draw(posed, visible, textures, material, paint, controller.id, node)


def _retextured(draws: list[Draw], chosen: Texture) -> list[Draw]:
    """In the first pass, and in any other that uses the same image."""
    replaced = draws[0].textures[0]
    return [
        it._replace(textures=(chosen, *it.textures[1:])) if it.textures[0] is replaced else it for it in draws
    ]
