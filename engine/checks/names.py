"""Names that an entity's files use and nothing defines."""

from ..diagnostics import Code, Speller, nearest
from ..molang.queries import is_known_query, nearest_query
from ..runtime.inputs.discovery import Inputs, Role
from ..runtime.program import Program

MISSING_BONE = Code("missing-bone", "warning", "bone '{bone}' is animated, but {entity} has no such bone")
UNKNOWN_QUERY = Code("unknown-query", "warning", "the game has no {name}; here it is an input worth 0")
NEVER_SET = Code("never-set", "warning", "{name} is read but never set; here it is an input worth 0")


def check_resources(program: Program) -> None:
    """Looking them up and decoding them reports whatever is missing or broken."""
    for reference in program.entity.textures.values():
        program.definitions.texture(reference).decode()
    for node in program.wardrobe.passes:
        for expression in node.controller.expressions():
            for resource in sorted(expression.facts.resources):
                if not resource.startswith("array."):
                    program.wardrobe.declares(resource, expression)


def check_bones(program: Program) -> None:
    entity, definitions = program.entity, program.definitions
    geometries = [found for it in entity.geometries.values() if (found := definitions.geometry(it))]
    names = [bone.name for geometry in geometries for bone in geometry.bones]
    speller = Speller()
    for node in program.clips if names else ():
        for bone in node.clip.bones:
            if all(geometry.find_bone(bone.name) is None for geometry in geometries):
                meant = speller.nearest(bone.name, names)
                definitions.problems.report(
                    MISSING_BONE, bone.source, meant, bone=bone.name, entity=entity.id
                )


def check_queries(program: Program) -> None:
    for expression in (*program.entity.initialize, *program.frame_expressions()):
        facts = expression.facts
        for name in (*(use.name for use in facts.queries.values()), *sorted(facts.open_queries)):
            if expression.source and not is_known_query(name):
                program.definitions.problems.report(
                    UNKNOWN_QUERY, expression.source, nearest_query(name), name=name
                )


def check_variables(program: Program) -> None:
    """Each is named once, where it is first read."""
    inputs = Inputs(program)
    unset = {name for name, it in inputs.by_name.items() if it.role is Role.SENSED and it.info is None}
    assigned = {name for expression in inputs.expressions for name in expression.facts.writes}
    for expression in inputs.expressions:
        for name in sorted(unset & expression.facts.reads):
            unset.remove(name)
            if expression.source:
                program.definitions.problems.report(
                    NEVER_SET, expression.source, nearest(name, assigned), name=name
                )
