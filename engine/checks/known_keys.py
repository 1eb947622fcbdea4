"""The keys that each kind of Bedrock file may have.

A layout maps a key to the layout of its value, and `*` stands for any name that the author chooses.
None is not looked into. The items of a list have the layout of the list.
"""

from collections.abc import Mapping
from typing import TypeAlias

Layout: TypeAlias = "Mapping[str, Layout] | None"


def _keys(plain: str, **nested: Layout) -> dict[str, Layout]:
    return dict.fromkeys(plain.split()) | nested


_SOUND = _keys("effect locator")
_PARTICLE = _keys("effect locator pre_effect_script bind_to_actor")
_KEYFRAME = _keys("pre post lerp_mode value")
_CHANNEL = {**_KEYFRAME, "x": None, "y": None, "z": None, "*": _KEYFRAME}
_CLIP = _keys(
    "loop start_delay loop_delay anim_time_update blend_weight override_previous_animation animation_length "
    "timeline",
    bones={
        "*": _keys("", relative_to=_keys("rotation"), position=_CHANNEL, rotation=_CHANNEL, scale=_CHANNEL)
    },
    particle_effects={"*": _PARTICLE},
    sound_effects={"*": _SOUND},
)
_STATE = _keys(
    "animations transitions blend_transition blend_via_shortest_path on_entry on_exit parameters",
    variables={"*": _keys("input remap_curve")},
    particle_effects=_PARTICLE,
    sound_effects=_SOUND,
)
_ENTITY = _keys(
    "",
    description=_keys(
        "identifier min_engine_version materials textures geometry animations animation_controllers "
        "render_controllers particle_effects particle_emitters sound_effects spawn_egg enable_attachables "
        "hide_armor held_item_ignores_lighting held_item_scale item locators queryable_geometry",
        scripts=_keys(
            "initialize pre_animation animate parent_setup variables scale scaleX scaleY scaleZ scalex "
            "scaley scalez should_update_bones_and_effects_offscreen should_update_effects_offscreen "
            "hide_held_items"
        ),
    ),
)
_FACE = _keys("uv uv_size uv_rotation material_instance")
_BONE = _keys(
    "name parent pivot rotation bind_pose_rotation mirror inflate debug render_group_id binding neverRender "
    "reset",
    cubes=_keys(
        "origin size rotation pivot inflate mirror reset",
        uv=dict.fromkeys(("north", "south", "east", "west", "up", "down"), _FACE),
    ),
    locators={"*": _keys("offset rotation ignore_inherited_scale")},
    poly_mesh=_keys("normalized_uvs positions normals uvs polys"),
    texture_meshes=_keys("texture position rotation local_pivot scale use_pixel_depth"),
)
_BOUNDS = "visible_bounds_width visible_bounds_height visible_bounds_offset"
_COLOUR = _keys("r g b a")
_RENDER_CONTROLLER = _keys(
    "geometry textures materials part_visibility light_color_multiplier ignore_lighting filter_lighting "
    "rebuild_animation_matrices",
    arrays=_keys("geometries materials textures"),
    uv_anim=_keys("offset scale"),
    **dict.fromkeys(("color", "overlay_color", "is_hurt_color", "on_fire_color"), _COLOUR),
)

ROOTS: dict[str, tuple[str, Layout]] = {
    "minecraft:client_entity": ("entity", _ENTITY),
    "minecraft:attachable": ("attachables", _ENTITY),
    "minecraft:geometry": (
        "models",
        _keys(
            "cape item_display_transforms",
            description=_keys(f"identifier texture_width texture_height {_BOUNDS}"),
            bones=_BONE,
        ),
    ),
    "animations": ("animations", {"*": _CLIP}),
    "animation_controllers": ("animation_controllers", {"*": _keys("initial_state", states={"*": _STATE})}),
    "render_controllers": ("render_controllers", {"*": _RENDER_CONTROLLER}),
    "particle_effect": ("particles", None),
    "minecraft:entity": ("entities", None),
}
"""By a file's root key: the folder in which the game looks for it, and its layout."""

LEGACY_GEOMETRY = _keys(f"texturewidth textureheight cape debug {_BOUNDS}", bones=_BONE)
