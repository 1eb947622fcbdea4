"""An explanation, put into words."""

from collections.abc import Callable, Iterator
from functools import partial, reduce
from typing import NamedTuple

from ....engine.analysis.explain import (
    ConditionForm,
    ConditionPart,
    ExitVerdict,
    ExplainedExit,
    Explanation,
    Idle,
    InputCause,
    StateEntry,
    shown,
)
from ....engine.analysis.search import NewKey, Obstacle, StateTarget, Way
from ....engine.diagnostics import Source
from ....engine.molang import MolangError, input_name
from ....engine.runtime.inputs import action_behind
from ....engine.scene import FORCED, CommandKey
from ...text import marked, tr
from ...theme import theme
from ..causes import cause_lines, line_link, time_link
from ..linked_text import TextLine, TextSpan, link, sentence
from ..naming import ACTION_TITLES


class LinkActions(NamedTuple):
    """These are the functions that the links of an explanation call."""

    seek: Callable[[float], None]
    choose: Callable[[StateTarget], None]
    open: Callable[[Source], None]
    force: Callable[[], None]
    release: Callable[[], None]


class StateExplanation:
    """This puts into words why a state is entered or left, or why an arrow is not taken."""

    def __init__(self, target: StateTarget, links: LinkActions) -> None:
        self._target, self._links = target, links
        self._states = target.machine.node.controller.states

    def lines(self, why: Explanation, time: float) -> Iterator[TextLine]:
        yield from self._standing(why, time)
        told = why.entry.causes if why.entry and why.current == why.state else ()
        for cause in told:
            yield from self._cause(cause, marked("{name} was {value} because:"))
        if why.is_forced:
            forced = TextSpan(tr("Forced: this controller ignores its transitions.") + " ", theme.violet)
            yield TextLine([forced, link(tr("Release"), self._links.release)])
        if self._target.left is None and why.current not in (None, why.state) and not why.was_tested:
            yield from self._ways_in(why)
        if not why.exits:
            yield TextLine(
                [TextSpan(tr("It has no exits, so it is never left."), theme.muted)], is_apart=True
            )
        elif not why.was_tested:
            is_new = why.current == why.state
            text = tr("Its exits, first tested in the next step:") if is_new else tr("If it began now:")
            yield TextLine([TextSpan(text, theme.muted)], is_apart=True)
        for way_out in why.exits:
            yield from self._exit(way_out, why.was_tested and not why.is_forced)
        for cause in why.causes:
            if not any(it.name == cause.name and it.event.time == cause.event.time for it in told):
                yield from self._cause(cause, marked("{name} is {value} because:"))

    def way(self, way: Way) -> Iterator[TextLine]:
        own = (it for it in way.keys if isinstance(it, CommandKey) or not it.name.startswith(FORCED))
        keys = [it for it in own if isinstance(it, CommandKey) or it.value is not None]
        if keys:
            yield TextLine([TextSpan(tr("Added keys: {keys}", keys="; ".join(map(_key, keys))), theme.green)])
        elif not way.keys:
            yield TextLine([TextSpan(tr("The run gets here with no new key."), theme.green)])

    def obstacle(self, obstacle: Obstacle) -> Iterator[TextLine]:
        node, state, wanted, place, condition, rival = obstacle
        names = [it.name for it in node.controller.states]
        if state is None:
            reason = tr("Nothing gave {name} a weight.", name=node.title)
        elif place is None:
            reason = tr("No transitions lead from {start} to {end}.", start=names[state], end=names[wanted])
        elif rival is not None:
            reason = tr(
                "From {start} to {end}, exit {rival} always wins first.",
                start=names[state],
                end=names[wanted],
                rival=rival + 1,
            )
        else:
            reason = tr(
                "From {start} to {end}, this could not be met:", start=names[state], end=names[wanted]
            )
        yield TextLine(
            [TextSpan(tr("No inputs were found that lead here.") + " ", theme.warning), TextSpan(reason)]
        )
        if condition and rival is None:
            yield from self._parts(condition, 1)
        yield TextLine([link(tr("Force this state"), self._links.force)])

    def _standing(self, why: Explanation, time: float) -> Iterator[TextLine]:
        name = self._states[why.state].name
        if why.current is None:
            yield from self._idle(why.idle)
        elif why.current == why.state and why.entry:
            text = tr("In {name} for {seconds:.2f} s.", name=name, seconds=time - why.entry.time) + " "
            yield TextLine([TextSpan(text, theme.accent, True), *self._entry(why.entry)], is_apart=True)
        elif why.was_tested:
            text, look = marked("Left {name} in this step, for {state}."), TextSpan("", theme.accent, True)
            yield TextLine(sentence(text, look, name=name, state=self._state(why.current)), is_apart=True)
        else:
            text = marked("Not in {name}: the controller is in {state}.")
            yield TextLine(sentence(text, name=name, state=self._state(why.current)), is_apart=True)

    def _cause(self, cause: InputCause, text: str) -> Iterator[TextLine]:
        yield TextLine([TextSpan(tr(text, name=cause.name, value=shown(cause.value)))], is_apart=True)
        yield from cause_lines(cause.event, self._links.seek, self._links.open, indent=1)

    def _entry(self, entry: StateEntry) -> list[TextSpan]:
        when = time_link(entry.time, self._links.seek)
        if entry.cause is None:
            return sentence(marked("The controller started here at {time}."), time=when)
        if entry.condition is None:
            return sentence(marked("It was forced here at {time}."), time=when)
        left = self._state(entry.cause.left)
        if reasons := _reasons(entry.condition):
            text = marked("It came from {state} at {time} because {reasons}.")
            return sentence(text, state=left, time=when, reasons=reasons)
        text = marked("It came from {state} at {time} because that exit is always true.")
        return sentence(text, state=left, time=when)

    def _idle(self, idle: Idle | None) -> Iterator[TextLine]:
        if idle is None:
            text = tr("This controller is not playing.")
        elif idle.weight is None:
            _, _, node, state = idle.leg
            text = tr(
                "This controller is not playing: {name} is not in {state}.",
                name=node.title,
                state=node.controller.states[state].name,
            )
        else:
            text = tr("This controller is not playing: the weight of {name} is 0.", name=idle.leg.node.title)
        yield TextLine([TextSpan(text)], is_apart=True)
        if idle and idle.weight:
            yield from self._parts(idle.weight, 1)

    def _ways_in(self, why: Explanation) -> Iterator[TextLine]:
        for way_in in why.ways_in:
            yield from self._exit(
                way_in, False, tr("Way in, exit {number} of that state", number=way_in.place + 1)
            )
        if why.ways_in:
            return
        starts = [
            at for at, it in enumerate(self._states) if any(way.target == why.state for way in it.transitions)
        ]
        if starts:
            spans = [span for at in starts for span in (TextSpan(", "), self._state(at))][1:]
            yield TextLine(sentence(marked("It can only be entered from {states}."), states=spans))
        else:
            yield TextLine([TextSpan(tr("No transition leads to it."), theme.warning)])

    def _exit(self, way: ExplainedExit, is_live: bool, title: str = "") -> Iterator[TextLine]:
        verdict, colour = {
            ExitVerdict.WINS: (tr("taken") if is_live else tr("would be taken"), theme.green),
            ExitVerdict.BLOCKED: (tr("blocked"), theme.error),
            ExitVerdict.BEATEN: (tr("true, but an earlier exit wins"), theme.warning),
        }[way.verdict]
        target, source = way.transition.target, way.transition.source
        is_chosen = self._target.left is not None and target == self._target.state
        title = title or f"{way.place + 1}. → {self._states[target].name}"
        heading = TextSpan(title + "  ", theme.accent if is_chosen else theme.text, True)
        yield TextLine(
            [heading, TextSpan(verdict, colour), *line_link(source, self._links.open)], is_apart=True
        )
        yield from self._parts(way.condition, 1)
        if way.shadowed_by is not None:
            left = next(it for it in self._states if any(own is way.transition for own in it.transitions))
            text = tr(
                "It can never win: exit {number}, to {state}, is true whenever it is.",
                number=way.shadowed_by + 1,
                state=self._states[left.transitions[way.shadowed_by].target].name,
            )
            yield TextLine([TextSpan(text, theme.warning)], 1)

    def _parts(self, part: ConditionPart, indent: int, decides: bool = True) -> Iterator[TextLine]:
        """What decided the outcome is bright, and the rest is dim."""
        colour = (theme.green if part.holds else theme.error) if decides else theme.muted
        mark, ink = TextSpan("✓ " if part.holds else "✗ ", colour), theme.text if decides else theme.muted
        heading = {
            ConditionForm.ALL: tr("all of"),
            ConditionForm.ANY: tr("any of"),
            ConditionForm.NOT: tr("the opposite of"),
        }.get(part.form)
        if heading:
            is_implied = part.form is ConditionForm.ALL and indent == 1
            if not is_implied:
                yield TextLine([mark, TextSpan(heading, theme.muted)], indent)
            for inner in part.parts:
                agrees = part.form is ConditionForm.NOT or inner.holds == part.holds or inner.value is None
                yield from self._parts(inner, indent + (not is_implied), decides and agrees)
            return
        values = ", ".join(_reading(it.text, it.value) for it in part.parts)
        if part.form is ConditionForm.NAME:
            spans = [TextSpan(_reading(part.text, part.value), ink, tip=self._origin(part))]
        elif len(part.parts) == 1 and part.parts[0].form is ConditionForm.NAME:
            value = _reading(_short(part.parts[0].text), part.parts[0].value)
            spans = [TextSpan(part.text, ink, tip=self._origin(part)), TextSpan(f"  ({value})", theme.muted)]
        else:
            spans = [
                TextSpan(part.text, ink, tip=self._origin(part)),
                TextSpan(values and f"  ({values})", theme.muted),
            ]
        yield TextLine([mark, *spans], indent)

    def _origin(self, test: ConditionPart) -> str:
        """The `pre_animation` lines that set its variables."""
        names = set()
        for part in (test, *test.parts):
            try:
                names |= {input_name(part.text)} if part.form is ConditionForm.NAME else set()
            except MolangError:
                continue
        scripts = self._target.machine.program.entity.pre_animation
        return "\n".join(script.text[:300] for script in scripts if not script.facts.writes.isdisjoint(names))

    def _state(self, state: int) -> TextSpan:
        return link(
            self._states[state].name, partial(self._links.choose, StateTarget(self._target.machine, state))
        )


def _reading(text: str, value: float | str | None) -> str:
    if value is None:
        return tr("{name} is not set", name=text)
    return tr("{name} is {value}", name=text, value=shown(value))


def _short(name: str) -> str:
    """`query.property('a:b')` -> `property`, where the whole stands just before it."""
    return name.partition("(")[0].rpartition(".")[2]


def _reasons(condition: ConditionPart) -> str:
    readings = [
        tr("{name} was not set", name=text)
        if value is None
        else tr("{name} was {value}", name=text, value=shown(value))
        for text, value in condition.readings().items()
    ]
    return (
        reduce(lambda one, other: tr("{one} and {other}", one=one, other=other), readings) if readings else ""
    )


def _key(key: NewKey | CommandKey) -> str:
    if isinstance(key, CommandKey):
        return tr("/{command} at {seconds:.2f} s", command=key.text, seconds=key.time)
    if action := action_behind(key.name, key.value):
        return tr("{action} at {seconds:.2f} s", action=tr(ACTION_TITLES[action]), seconds=key.time)
    value = shown(key.value) if isinstance(key.value, float | str) else ""
    return tr("{name} = {value} at {seconds:.2f} s", name=key.name, value=value, seconds=key.time)
