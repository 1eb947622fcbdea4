"""Taking steps again on a copy of an actor, to look into them."""

from collections.abc import Mapping

from ..diagnostics import Problems
from ..runtime.actor import Actor, Moment, Stepped
from ..runtime.run import Run, step_ending_at
from ..runtime.tick import Trial


def actor_before(run: Run, step: int) -> Actor:
    """A copy of its own, which reports no problems."""
    if step:
        actor, _ = next(run.steps(step - 1, step - 1))
    else:
        actor = run.first_actor()
    for one in (actor, *actor.companions):
        one.scope.problems = Problems()
    return actor


def advance_watched(actor: Actor, moment: Moment, run: Run) -> tuple[Stepped, list[Trial]]:
    trials: list[Trial] = []
    for one in (actor, *actor.companions):
        one.playlist.trials = trials
    return actor.advance(moment, run.schedule, run.seed), trials


def witnessed(run: Run, time: float, seen: Mapping[str, float]) -> tuple[Actor, list[Trial]]:
    """The actor at `time`, and every test of exits in the step that led there."""
    moment = step_ending_at(time)
    actor = actor_before(run, moment.step)
    for name, value in seen.items():
        actor.scope.supply(name, value)
    return actor, advance_watched(actor, moment, run)[1]
