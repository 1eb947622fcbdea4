"""Which animations the browser lists for a subject, and what it says of each."""

from typing import NamedTuple

from ....engine.formats import Entry, Kind
from ....engine.model import Clip, Controller, Loop
from ....engine.project import Project, Subject
from ....engine.runtime import Preview
from ...text import marked, tr

_LEAST_FIT = 0.5
"""The share of a clip's bones that the entity must have."""
_ENDINGS = {
    Loop.LOOP: ("repeat", marked("It loops.")),
    Loop.HOLD: ("arrow-collapse-right", marked("It holds its last frame.")),
    Loop.ONCE: ("arrow-right-thin", marked("It plays once.")),
}


class AnimationRow(NamedTuple):
    """This is a clip or a controller that a subject can play alone."""

    name: str
    """As `ActorSpec.animation` takes it."""
    id: str
    title: str
    short_name: str
    """As the other panels know it."""
    plays_over: bool = False
    """It is a clip that can also be played over the running entity."""

    @property
    def spellings(self) -> tuple[str, ...]:
        return self.name.lower(), self.id.lower(), self.title.lower()


class AnimationSummary(NamedTuple):
    """A summary says how long a clip is and how it ends, or how large a controller is."""

    brief: str
    icon: str = ""
    sentences: tuple[str, ...] = ()
    is_missing: bool = False


def animation_rows(project: Project, subject: Subject, preview: Preview) -> dict[str, list[AnimationRow]]:
    """By the titles of their groups. No clip is built."""
    entity, is_entity = preview.program.entity, subject.kind == "entity"
    clips, controllers = [], []
    for name in subject.animations:
        declared = entity.animations.get(name.lower())
        target, short_name = (declared.target, name.lower()) if declared else (name, name)
        row = AnimationRow(name, target, name.removeprefix("animation."), short_name)
        entry = _entry_of(project, subject, target)
        if entry.kind is Kind.CONTROLLER if entry else target.startswith("controller."):
            controllers.append(row)
        else:
            clips.append(row._replace(plays_over=is_entity))
    listed = {it.id.lower() for it in controllers}
    controllers += [
        AnimationRow(it.target, it.target, it.spelling_of(name), name)
        for name, it in entity.legacy_controllers
        if it.target.lower() not in listed and project.library.find(Kind.CONTROLLER, it.target)
    ]
    others = [
        AnimationRow(it, it, it.removeprefix("animation."), it, plays_over=True)
        for it in (_fitting_clips(project, preview) if is_entity else ())
    ]
    groups = {tr("Clips"): clips, tr("Controllers"): controllers, tr("Other clips that fit"): others}
    return {title: rows for title, rows in groups.items() if rows}


def summary_of(project: Project, subject: Subject, row: AnimationRow) -> AnimationSummary:
    entry = _entry_of(project, subject, row.id)
    match entry and project.library.build(entry):
        case Controller(states=states):
            count = tr("States: {count}", count=len(states))
            return AnimationSummary(str(len(states)), "state-machine", (count,))
        case Clip() as clip if clip.length:
            picture, ending = _ENDINGS[clip.loop]
            seconds = tr("{seconds:.2f} s", seconds=clip.length)
            pace = (tr("Its anim_time_update sets the pace."),) if clip.time_update else ()
            return AnimationSummary(seconds, picture, (tr(ending), *pace))
        case Clip() as clip if any(it.facts.queries or it.facts.all_reads for it in clip.track_expressions):
            return AnimationSummary(
                "", "function-variant", (tr("It has no length, and follows its Molang."),)
            )
        case Clip():
            return AnimationSummary(
                tr("Pose"), "human-handsup", (tr("It has no length, and holds one pose."),)
            )
    return AnimationSummary("", "alert-circle-outline", (tr("It is not defined."),), is_missing=True)


def _entry_of(project: Project, subject: Subject, identifier: str) -> Entry | None:
    """One that is stored in the subject's own file comes first, as it does in play."""
    in_file = (it for pack in project.library.stack.all for it in pack.stored_in(subject.entry.source.file))
    stored = next((it for it in (*subject.entry.stored, *in_file) if it.id == identifier), None)
    find = project.library.find
    return stored or find(Kind.CLIP, identifier) or find(Kind.CONTROLLER, identifier)


def _fitting_clips(project: Project, preview: Preview) -> list[str]:
    """The add-on's clips that the entity does not declare. Those that are named after it come first."""
    entity, library = preview.program.entity, project.library
    bones = {bone.name.lower() for bone in preview.program.geometry.bones}
    declared = {it.target.lower() for it in entity.animations.values()}
    own_name = entity.id.lower().rpartition(":")[2]
    names = (it.rpartition(":")[2] for it in library.entries(Kind.ENTITY, library.stack.all))
    others = {it for it in names if it not in own_name}

    def fits(key: str, moved: tuple[str, ...]) -> bool:
        """Most mobs have a head and a body, so another's clip must fit in every bone."""
        least = _LEAST_FIT if others.isdisjoint(key.split(".")[:-1]) else 1.0
        return bool(moved) and len(bones.intersection(moved)) >= least * len(moved)

    clips = library.entries(Kind.CLIP, library.stack.own).items()
    fitting = (it.id for key, it in clips if key not in declared and fits(key, it.bone_names))
    return sorted(fitting, key=lambda name: (own_name not in name.lower(), name))
