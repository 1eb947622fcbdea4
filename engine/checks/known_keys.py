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

_SHAPE = "offset direction surface_only"
_LIFE_EVENTS = "creation_event expiration_event timeline"
_COMPONENTS = {
    "emitter_initialization": _keys("creation_expression per_update_expression"),
    "emitter_lifetime_once": _keys("active_time"),
    "emitter_lifetime_looping": _keys("active_time sleep_time"),
    "emitter_lifetime_expression": _keys("activation_expression expiration_expression"),
    "emitter_lifetime_events": _keys(
        f"{_LIFE_EVENTS} travel_distance_events", looping_travel_distance_events=_keys("distance effects")
    ),
    "emitter_rate_instant": _keys("num_particles"),
    "emitter_rate_steady": _keys("spawn_rate max_particles"),
    "emitter_rate_manual": _keys("max_particles"),
    "emitter_local_space": _keys("position rotation velocity"),
    "emitter_shape_point": _keys(_SHAPE),
    "emitter_shape_custom": _keys(_SHAPE),
    "emitter_shape_entity_aabb": _keys(_SHAPE),
    "emitter_shape_sphere": _keys(f"{_SHAPE} radius"),
    "emitter_shape_box": _keys(f"{_SHAPE} half_dimensions"),
    "emitter_shape_disc": _keys(f"{_SHAPE} radius plane_normal"),
    "particle_initial_spin": _keys("rotation rotation_rate"),
    "particle_initialization": _keys("per_update_expression per_render_expression"),
    "particle_lifetime_expression": _keys("max_lifetime expiration_expression"),
    "particle_lifetime_events": _keys(_LIFE_EVENTS),
    "particle_motion_dynamic": _keys(
        "linear_acceleration linear_drag_coefficient rotation_acceleration rotation_drag_coefficient"
    ),
    "particle_motion_parametric": _keys("relative_position direction rotation"),
    "particle_motion_collision": _keys(
        "enabled collision_radius coefficient_of_restitution collision_drag expire_on_contact",
        events=_keys("event min_speed"),
    ),
    "particle_appearance_billboard": _keys(
        "size facing_camera_mode",
        direction=_keys("mode min_speed_threshold custom_direction"),
        uv=_keys(
            "texture_width texture_height uv uv_size",
            flipbook=_keys("base_UV size_UV step_UV frames_per_second max_frame stretch_to_lifetime loop"),
        ),
    ),
    "particle_appearance_tinting": _keys("", color=_keys("gradient interpolant")),
}


def _event(levels: int) -> Layout:
    inner = _event(levels - 1) if levels else None
    return _keys(
        "expression log weight",
        sequence=inner,
        randomize=inner,
        sound_effect=_keys("event_name"),
        particle_effect=_keys("effect type pre_effect_expression"),
    )


_EFFECT = _keys(
    "",
    description=_keys("identifier", basic_render_parameters=_keys("material texture")),
    curves={"*": _keys("type input horizontal_range nodes")},
    events={"*": _event(levels=8)},
    # The reader names an unknown component.
    components={"*": None} | {f"minecraft:{name}": layout for name, layout in _COMPONENTS.items()},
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
    "particle_effect": ("particles", _EFFECT),
    "minecraft:entity": ("entities", None),
}
"""By a file's root key: the folder in which the game looks for it, and its layout."""

LEGACY_GEOMETRY = _keys(f"texturewidth textureheight cape debug {_BOUNDS}", bones=_BONE)
