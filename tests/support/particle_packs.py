"""Tiny particle effects for tests, alone or on the entity of `packs`."""

from packs import BONES, TEXTURE, bone, image, open_pack

EFFECT = "test:puff"
EFFECT_FILE = "particles/puff.json"
WAND = bone("wand", "body", (0, 16, 0), locators={"tip": [8, 16, -32]})


def effect_json(identifier=EFFECT, material="particles_alpha", curves=None, events=None, **components):
    """One still particle that lives for 10 s, unless `components` say otherwise. None removes one."""
    usual = {
        "emitter_lifetime_once": {},
        "emitter_rate_instant": {"num_particles": 1},
        "particle_lifetime_expression": {"max_lifetime": 10},
        "particle_motion_dynamic": {},
        "particle_appearance_billboard": {"size": [0.5, 0.5]},
    }
    drawing = {"material": material, "texture": TEXTURE}
    effect = {
        "description": {"identifier": identifier, "basic_render_parameters": drawing},
        "curves": curves or {},
        "events": events or {},
        "components": {f"minecraft:{k}": it for k, it in (usual | components).items() if it is not None},
    }
    return {"format_version": "1.10.0", "particle_effect": effect}


def steady(rate=10, most=200, life=1):
    return {
        "emitter_lifetime_once": None,
        "emitter_rate_instant": None,
        "emitter_rate_steady": {"spawn_rate": rate, "max_particles": most},
        "particle_lifetime_expression": {"max_lifetime": life},
    }


def open_effect(folder, effect, *others, texture=None, **parts):
    """The entity knows the first effect as `puff`, and has the locator `tip`."""
    files = {EFFECT_FILE: effect} | {f"particles/{place}.json": it for place, it in enumerate(others)}
    if texture:
        files[f"{TEXTURE}.png"] = image(texture)
    entity = {"particle_effects": {"puff": EFFECT}} | parts.pop("entity", {})
    return open_pack(
        folder, bones=(*BONES, WAND), entity=entity, files=files | parts.pop("files", {}), **parts
    )


def alone(folder, *others, **fields):
    return open_effect(folder, effect_json(**fields), *others).preview(EFFECT)


def particles(preview, time):
    return preview.frame(time).to_dict()["particles"]


def positions(preview, time):
    return [it["position"] for it in particles(preview, time)]
