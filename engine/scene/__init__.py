"""The description of a scene: its actors, their pins and items, and the steps that it plays in."""

from .pins import FORCED, Formula, Key, Pins, PinValue
from .spec import (
    HANDS,
    MOUNT,
    RIDER,
    ROLES,
    SUBJECT,
    TARGET,
    VANILLA,
    ActorSpec,
    CommandKey,
    ItemKey,
    Outfit,
    SceneSpec,
    SubjectError,
    Trial,
)
from .steps import INSTANT, STEP, STEPS_PER_SECOND, last_step_to, last_whole_step
