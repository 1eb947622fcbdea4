"""Every variable's value, the script that last wrote it, and Molang typed at the playhead.

Compiled Molang stores straight into a dictionary. To see who writes, steps are replayed apart from the
run with a dictionary that notes its caller, so a run that nobody inspects pays nothing.
"""

import inspect
import math
import re
from collections.abc import Mapping
from itertools import chain
from typing import NamedTuple

from ...diagnostics import Code, File, Problems, Source, nearest
from ...molang import NEWEST, Expression, Scope, compile_expression, tree
from ...molang.functions import MATH
from ...molang.names import full_name, with_holders
from ...molang.queries import catalogue, is_known_query, nearest_query
from ...molang.values import single
from ...runtime.client.layers import clip_layers
from ...runtime.client.nodes import ANIM_TIME
from ...runtime.frame import Frame
from ...runtime.preview import Preview
from ...runtime.replay import SNAPSHOT_INTERVAL, Replay
from ...scene.steps import STEPS_PER_SECOND, last_step_to

_BLOCK = SNAPSHOT_INTERVAL
"""Steps that are traced together. Each block starts at a snapshot."""


class Write(NamedTuple):
    """A write is one script assigning one variable."""

    name: str
    """What was assigned: the variable itself, or a struct that holds it."""
    step: int
    order: int
    """Among the writes of its step."""
    script: Expression

    @property
    def time(self) -> float:
        return self.step / STEPS_PER_SECOND

    def statements(self) -> list[str]:
        """Each assignment to the name that the script holds."""
        text = self.script.text
        return [
            " ".join(text[it.start : it.end].split()) for it in _uses(self.script, self.name, tree.Assign)
        ]

    def place(self) -> Source | None:
        return place_in(self.script, self.name)


Writes = dict[str, Write]


def variables_of(frame: Frame) -> dict[str, float]:
    """By full name, in order, with each struct as its members."""
    return dict(sorted(frame.own.flat_values("variable.").items()))


def mentions(preview: Preview) -> dict[str, Expression]:
    """For each variable that the subject's files name, the first expression that does."""
    return {
        name: it
        for it in reversed(preview.inputs.expressions)
        for name in it.facts.all_reads | it.facts.writes
        if name.startswith("variable.")
    }


def place_in(script: Expression, name: str) -> Source | None:
    """Where a script last assigns a variable, or else where it first reads it."""
    uses = _uses(script, name, tree.Assign)[-1:] or _uses(script, name, tree.Variable)
    return script.source.inside(uses[0].start) if script.source and uses else script.source


def last_write(writes: Mapping[str, Write], name: str) -> Write | None:
    """Of the variable, or of a struct that holds it."""
    found = (writes[holder] for holder in with_holders(name) if holder in writes)
    return max(found, key=lambda write: (write.step, write.order), default=None)


class WriteTracer:
    """A tracer searches back from an instant for writes, and remembers the steps that it has traced."""

    def __init__(self, preview: Preview) -> None:
        self.preview = preview
        self._scripts = {it.source: it for it in preview.inputs.expressions if it.facts.writes}
        self._rewritten = {name for it in preview.program.frame_expressions() for name in it.facts.writes}
        self._plan = preview.plan
        self._blocks: dict[int, Writes] = {}
        """By the step that ends them."""

    def writes_until(self, time: float, most_blocks: float = math.inf) -> tuple[Writes, bool]:
        """The last write of each name, and whether the search is over. If not, ask again."""
        self._forget_what_changed()
        run, found = self.preview.replay.fork(), Writes()
        step = last_step_to(time)
        for last in chain([step], range((step - 1) // _BLOCK * _BLOCK, -1, -_BLOCK)) if self._scripts else ():
            if last and self._rewritten <= found.keys():
                last = 0  # only `initialize` is left to ask
            if (block := self._blocks.get(last)) is None:
                if last % _BLOCK == 0 and (most_blocks := most_blocks - 1) < 0:
                    return found, False
                block = self._trace(run, last)
                if last % _BLOCK == 0:
                    self._blocks[last] = block
            found = block | found
            if not last:
                break
        return found, True

    def _forget_what_changed(self) -> None:
        if (plan := self.preview.plan) is not self._plan:
            changed = plan.first_difference(self._plan) * STEPS_PER_SECOND
            self._blocks = {last: block for last, block in self._blocks.items() if last < changed - 1}
            self._plan = plan

    def _trace(self, replay: Replay, last: int) -> Writes:
        first = (last - 1) // _BLOCK * _BLOCK + 1 if last else 0
        world = replay.world_before(first)
        scope = world.actors[self.preview.name].client.scope
        scope.values = watched = _Watched(scope.values, self._scripts)
        for step in range(first, last + 1):
            watched.step = step
            world.step()
        return watched.writes


class _Watched(dict[str, float]):
    """A scope's values. Its copies are plain dictionaries."""

    def __init__(self, values: Mapping[str, float], scripts: Mapping[Source | None, Expression]) -> None:
        super().__init__(values)
        self.step = self._count = 0
        self.writes: Writes = {}
        self._scripts = scripts

    def __setitem__(self, name: str, value: float) -> None:
        super().__setitem__(name, value)
        caller = (here := inspect.currentframe()) and here.f_back
        if caller and caller.f_code is Scope.set_member.__code__:
            name, caller = caller.f_locals["name"], caller.f_back
        # A compiled expression holds its source as `at`.
        is_script = caller is not None and caller.f_code.co_filename == "<molang>"
        if caller and is_script and (script := self._scripts.get(caller.f_locals["at"])):
            self._count += 1
            self.writes[name] = Write(name, self.step, self._count, script)


def _uses(script: Expression, name: str, kind: type[tree.Assign | tree.Variable]) -> list[tree.Node]:
    found = (it for it in tree.walk(script.root) if isinstance(it, kind) and it.name == name)
    return sorted(found, key=lambda it: it.start)


NO_SUCH_QUERY = Code("console-unknown-query", "warning", "the game has no {name}, so it counts as 0")
UNREAD_QUERY = Code(
    "console-unread-query", "note", "the subject does not read {name}; this is its idle value"
)
NO_SUCH_VARIABLE = Code("console-unset-variable", "warning", "{name} is not set here")

_TYPED = Source(File("console", bytes))
_LAST_NAME = re.compile(r"[A-Za-z_][\w.]*$")


class ConsoleAnswer(NamedTuple):
    """This is what Molang typed at the playhead gave. It ran on a copy, so it changed nothing."""

    value: float
    assigned: dict[str, float]
    """What the text changed in its copy of the variables."""
    remarks: list[str]


def ask(preview: Preview, frame: Frame, text: str) -> ConsoleAnswer:
    """Under the rules of the subject's pack. Raises `MolangError`.

    `query.anim_time` is the clock of a clip that plays alone, and otherwise the playhead.
    """
    inputs = preview.inputs
    # Bare numbers and built-in expressions have the newest rules in any pack.
    used = (it.shape.rules._replace(added_queries=None) for it in inputs.expressions)
    rules = next((it for it in used if it != NEWEST), NEWEST)
    expression = compile_expression(text, rules, _TYPED)
    facts, known = expression.facts, variables_of(frame)
    needed = (it for it in inputs.read_by([facts]).values() if it.info or it.name in facts.queries)
    scope = inputs.first_scope(needed)
    scope.values.update(frame.values)
    scope.problems = Problems()
    scope.begin_step(preview.spec.seed, last_step_to(frame.time))
    clocks = (layer.time for layer, _ in clip_layers(frame.layers[-1:]) if preview.clip)
    scope.values[ANIM_TIME] = single(next(clocks, frame.time))

    remarks = Problems()
    for key, use in facts.queries.items():
        if key not in frame.values and is_known_query(use.name):
            remarks.report(UNREAD_QUERY, _TYPED, name=key)
        elif key not in frame.values:
            remarks.report(NO_SUCH_QUERY, _TYPED, nearest_query(use.name), name=use.name)
    before = scope.values.copy()
    value = expression.run(scope)
    for problem in scope.problems:
        if (name := dict(problem.arguments).get("name")) is None:
            remarks.extend([problem])
        else:
            remarks.report(NO_SUCH_VARIABLE, _TYPED, nearest(name, known), name=name)
    assigned = {name: now for name, now in scope.values.items() if now is not before.get(name)}
    return ConsoleAnswer(value, assigned, [remark.message for remark in remarks])


def completions(frame: Frame, typed: str) -> tuple[int, list[str]]:
    """Where the name at the end of `typed` starts, and what it may become. The subject's own come first."""
    if (match := _LAST_NAME.search(typed)) is None or typed.count("'") % 2:
        return len(typed), []
    written = match[0].lower()
    wanted = full_name(written)
    own = [*variables_of(frame), *sorted(name for name in frame.values if not name.startswith("variable."))]
    names = dict.fromkeys([*own, *sorted(MATH), *catalogue()])
    if "." not in written:
        return match.start(), [name for name in names if name.startswith(wanted) or f".{wanted}" in name]
    return match.start(), [written + name[len(wanted) :] for name in names if name.startswith(wanted)]
