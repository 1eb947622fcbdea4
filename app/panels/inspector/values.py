"""The trials, and under them every number and expression of the files in play, to try another."""

import itertools
from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from ....engine.analysis.bones import BoneRef
from ....engine.analysis.explain import ValueGroup, ValueLeaf, WrittenValue, value_groups
from ....engine.project import TrialFiles, parse_trial
from ....engine.runtime.client import NodeKey
from ....engine.scene import VANILLA, Trial
from ...text import tr
from ...theme import theme
from ...workspace import Workspace
from ...workspace.inspection import AnimationRef
from ..opening import ask_where_to_save
from ..widgets import EmptyHint, column, icon_button, matches, row, search_box
from .editing import text_of, trial_field
from .table import Table, TableRow

MOST_FOUND = 200
_TRIALS = "trials"
_UNSAID = frozenset(("bones", "states", "transitions", "description", "components", "component_groups")) | {
    "animators",
    "keyframes",
    "data_points",
}
"""Steps of a path that tell a reader nothing."""


class ValuesPage(QWidget):
    """Lists the trials, and lets the user change any value of the actor's files."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._trials = workspace, workspace.trials
        self._shown: object = None
        self._groups: list[ValueGroup] = []
        self._leaves: list[ValueLeaf] | None = None
        self.search = search_box(tr("Search values: seat, blend, attack…"), workspace.loaded.opened)
        self.patch_button = icon_button("content-save-outline", tr("Save all trials as a patch…"), self._ask)
        self.clear_button = icon_button(
            "delete-sweep-outline", tr("Remove all trials"), lambda: self._trials.replace(())
        )
        self.table = Table(workspace, (tr("Name"), tr("Value")), ())
        self.table.tree.setAccessibleName(tr("Values and trials"))
        EmptyHint(self.table.tree, tr("No value to list. Clear the search, or pick a subject."))
        tools = row(self.search, self.patch_button, self.clear_button, stretch=0, margin=3)
        self.setLayout(layout := column(tools, self.table, stretch=1))
        layout.setSpacing(0)
        self.search.textChanged.connect(self.refresh)
        self.search.textChanged.connect(self.table.tree.scrollToTop)
        self.table.activated.connect(self._select)

    def refresh(self) -> None:
        preview, trials, search = self._workspace.stage.preview, self._trials.all, self.search.text().strip()
        if (shown := (preview, trials, search)) == self._shown:
            return
        if not isinstance(self._shown, tuple) or self._shown[:2] != shown[:2]:
            self._groups = list(value_groups(preview.parts, self._trials.value)) if preview else []
            self._leaves = None
        self._shown = shown
        for button in (self.patch_button, self.clear_button):
            button.setEnabled(bool(trials))
        title = tr("Trials ({count})", count=len(trials))
        own = TableRow(_TRIALS, (title,), is_bold=True, children=list(self._trial_rows(trials)))
        rest = self._found_rows(search) if search else map(self._group_row, self._groups)
        self.table.show_lines([*[own] * bool(trials), *rest])

    def reveal(self) -> None:
        """Unfolds down to the selected bone, clip or state."""
        self.refresh()
        latest, frame = self._workspace.inspection.latest, self._workspace.stage.frame
        lead = frame.addressed if frame else ""
        for group in self._groups:
            for definition, key in group.definitions:
                keys = [(group.part, group.title), _key(definition)]
                is_own = isinstance(latest, BoneRef) and latest.actor == f"{lead}/{group.part}".rstrip("/")
                if isinstance(latest, AnimationRef) and latest.key == key:
                    inner = list(_keys_to_state(definition, latest.state))
                    self.table.reveal([*keys, *inner[:2]], inner[2:])
                elif is_own and key is None and definition.label.lower() == getattr(latest, "name", ""):
                    self.table.reveal(keys)

    def show_trials(self) -> None:
        self.refresh()
        self.table.reveal([_TRIALS])

    def _group_row(self, group: ValueGroup) -> TableRow:
        def more() -> list[TableRow]:
            return [self._row(definition, node=key) for definition, key in group.definitions]

        return TableRow((group.part, group.title), (group.title,), is_bold=True, more=more)

    def _row(self, it: WrittenValue, node: NodeKey | None = None) -> TableRow:
        label, source = it.label, it.source
        if it.is_holder:
            more = partial(self._rows_in, it)
            return TableRow(_key(it), (label,), lambda: source, node=node, more=more, tried=source)
        # Components are plain data, where all else that holds a number takes Molang too.
        is_component = source.path[1:2] in (("components",), ("component_groups",))
        field = trial_field(self._workspace, source, it.value, takes_molang=not is_component)
        return TableRow(
            _key(it),
            (label, text_of(it.value) if it.value is not None else tr("not set")),
            lambda: source,
            notes=lambda: [text_of(it.value)],
            colour=theme.muted if it.value is None else "",
            fields={1: field},
            tried=source,
        )

    def _rows_in(self, holder: WrittenValue) -> list[TableRow]:
        return [self._row(it) for it in holder.children()]

    def _found_rows(self, search: str) -> Iterator[TableRow]:
        """Under a heading for what holds them, since a whole trail would leave no room for the value."""
        if self._leaves is None:
            # A clip may be listed under two names.
            roots = {_key(it): it for group in self._groups for it, _ in group.definitions}
            self._leaves = [leaf for root in roots.values() for leaf in root.leaves()]
        wanted = search.casefold().split()
        found = [it for it in self._leaves if matches(search, it.text)]
        # Where its own name matches, it is more likely what is meant than one that only lies under a match.
        found.sort(key=lambda it: not any(word in it.value.label.casefold() for word in wanted))
        groups: dict[str, list[TableRow]] = {}
        for it in found[:MOST_FOUND]:
            groups.setdefault(_short(it.trail), []).append(self._row(it.value))
        for title, rows in groups.items():
            yield TableRow(("found", rows[0].key), (title,), colour=theme.muted, children=rows)
        if len(found) > MOST_FOUND:
            yield TableRow("more", (tr("There are more. Add a word to the search."),), colour=theme.muted)

    def _trial_rows(self, trials: tuple[Trial, ...]) -> Iterator[TableRow]:
        for title, own in itertools.groupby(trials, lambda it: _titles(it, self._trials.files)[0]):
            rows = [self._trial_row(it) for it in own]
            yield TableRow(("of", rows[0].key), (title,), colour=theme.muted, children=rows)

    def _trial_row(self, trial: Trial) -> TableRow:
        files, value = self._trials.files, parse_trial(trial)
        place, title = files.place(trial), _titles(trial, files)[1]

        def notes() -> Iterator[str]:
            was = files.written(trial)
            yield tr("The file has: {value}", value=tr("nothing") if was is None else text_of(was))
            if trial.file.startswith(VANILLA):
                yield tr("This is a vanilla file. Copy it into your pack, and paste the value there.")

        if place is None:
            gone = tr("Its place in {file} is gone.", file=Path(trial.file).name)
            return TableRow(trial[:2], (title, gone), notes=lambda: [gone], colour=theme.error, trial=trial)
        field = None if isinstance(value, dict) else trial_field(self._workspace, place, value)
        return TableRow(
            trial[:2], (title, text_of(value)), lambda: place, notes=notes, fields={1: field}, tried=place
        )

    def _select(self, line: TableRow) -> None:
        if line.node is not None:
            self._workspace.inspection.select(AnimationRef(*line.node))

    def _ask(self) -> None:
        ask_where_to_save(
            self, tr("Save all trials as a patch"), Path.home() / "trials.patch", self._trials.save_patch
        )


def _key(value: WrittenValue) -> Hashable:
    """It outlasts a reload and a trial, which both bring another `File`."""
    return value.source.file.path, value.source.path


def _keys_to_state(controller: WrittenValue, state: str | None) -> Iterator[Hashable]:
    for states in (it for it in controller.children() if it.label == "states"):
        yield _key(states)
        for own in (it for it in states.children() if it.label == state):
            yield _key(own)
            yield from (_key(it) for it in own.children() if it.label == "transitions")


def _titles(trial: Trial, files: TrialFiles) -> tuple[str, str]:
    """What holds it, and its own name: a channel with its key, or else its last key."""
    steps = files.step_names(trial)
    named = [at for at, it in enumerate(trial.path) if isinstance(it, str)] or [0]
    channels = (
        at for at, it in enumerate(steps) if it.partition(" ")[0] in ("rotation", "position", "scale")
    )
    start = next(channels, named[-1])
    return _short(steps[1:start]) or Path(trial.file).name, _short(steps[start:]) or steps[-1]


def _short(steps: Sequence[str]) -> str:
    said = (it.removeprefix("minecraft:") for it in steps if it and it not in _UNSAID)
    names = (it.removeprefix("controller.").removeprefix("animation.") for it, _ in itertools.groupby(said))
    return " › ".join(names)  # noqa: RUF001
