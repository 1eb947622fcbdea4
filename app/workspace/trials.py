"""The values that the user is trying in place of the files' own: changing, dropping and keeping them."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from ...engine.diagnostics import Source
from ...engine.project import Change, TrialFiles, paste_for, patch_for
from ...engine.scene import SceneSpec, Trial
from ..files import replacing
from ..outputs import guard_outputs, not_written
from ..scenario_files import recall_trials, remember_trials
from ..text import tr
from .drafts import Drafts
from .open_project import OpenProject
from .stage import Stage

_SAVING_DELAY_MILLISECONDS = 300
"""A drag is written once, and not at each move."""


class Trials(QObject):
    """This part of the workspace edits the scene's trials, and has them come back after a restart."""

    changed = Signal()
    list_wanted = Signal()
    """The user asked to see them."""
    noticed = Signal(str)
    refused = Signal(str)

    def __init__(
        self,
        loaded: OpenProject,
        stage: Stage,
        drafts: Drafts,
        show: Callable[[SceneSpec, bool], None],
        parent: QObject,
    ) -> None:
        super().__init__(parent)
        self._loaded, self._drafts, self._show = loaded, drafts, show
        self._announced: tuple[Trial, ...] = ()
        self._saving = QTimer(self, singleShot=True, interval=_SAVING_DELAY_MILLISECONDS)
        self._saving.timeout.connect(self.save)
        self._saved = drafts.trials
        self._earlier_files: TrialFiles | None = None
        loaded.opened.connect(self._on_opened)
        for signal in (stage.shown, stage.edited, stage.building):
            signal.connect(self._announce)

    @property
    def all(self) -> tuple[Trial, ...]:
        return self._drafts.shown.spec.trials

    @property
    def files(self) -> TrialFiles:
        assert self._loaded.project is not None
        return self._loaded.project.trial_files

    def can_try(self, source: Source) -> bool:
        return self._loaded.project is not None and self.files.can_try(source)

    def value(self, source: Source) -> Any:
        """The JSON that is in force at a place, or None."""
        return self.files.value(self.all, source)

    def at(self, source: Source) -> list[Trial]:
        """Those that change the value at a place, or something inside it."""
        return self.files.at(self.all, source)

    def mistake(self, changes: Sequence[Change]) -> str | None:
        """Why a file could not have these values."""
        project, trials = self._loaded.project, self.files.changed(self.all, changes)
        found = (project and project.mistake(trials, source) for source, _ in changes)
        # The value is only refused, so what the game would lose by it is beside the point.
        return next((replace(it, kind=it.kind.losing(None)).message for it in found if it), None)

    def change(self, changes: Iterable[Change], continues: bool = False) -> bool:
        """With `continues`, this and the last edit are undone as one. Returns whether anything changed."""
        return self.replace(self.files.changed(self.all, changes), continues)

    def remove(self, trials: Sequence[Trial]) -> None:
        self.replace(tuple(it for it in self.all if it not in trials))

    def replace(self, trials: tuple[Trial, ...], continues: bool = False) -> bool:
        if is_new := trials != self.all:
            self._show(replace(self._drafts.shown.spec, trials=trials), continues)
        return is_new

    def copy(self, trials: Sequence[Trial]) -> None:
        """Puts the JSON for some trials of one file on the clipboard, and says where that goes."""
        if (paste := paste_for(self.files, *trials)) is None:
            return
        QGuiApplication.clipboard().setText(paste.text)
        (line, column), file = paste.source.locate(), paste.file.name
        if paste.start == paste.end:
            text = tr(
                "Copied. Paste it into {file} on line {line}, after the {{ in column {column}.",
                file=file,
                line=line,
                column=column - 1,
            )
        elif paste.last_line == line and paste.shares_its_line:
            text = tr(
                "Copied. Paste it into {file} on line {line}, over columns {column} to {last}.",
                file=file,
                line=line,
                column=column,
                last=column + paste.end - paste.start - 1,
            )
        elif paste.last_line == line:
            text = tr(
                "Copied. Paste it over the old value and its key in {file}, on line {line}.",
                file=file,
                line=line,
            )
        else:
            text = tr(
                "Copied. Paste it over the old value and its key in {file}, on lines {line} to {last}.",
                file=file,
                line=line,
                last=paste.last_line,
            )
        self.noticed.emit(text)

    @property
    def patch_root(self) -> Path:
        """The folder that a patch is applied in: the nearest that holds all that was opened and tried."""
        opened = (it if it.is_dir() else it.parent for it in map(Path.resolve, self._loaded.paths))
        tried = (Path(it.file).resolve().parent for it in self.all if os.path.isfile(it.file))
        first, *others = *opened, *tried
        return Path(os.path.commonpath([first, *(it for it in others if it.anchor == first.anchor)]))

    def save_patch(self, path: Path) -> None:
        """Says what it has left out, or why it has failed."""
        patch = patch_for(self.files, self.all, root := self.patch_root)
        if patch.left_out:
            names = ", ".join(sorted({Path(it.file).name for it in patch.left_out}))
            self.refused.emit(
                tr(
                    "A patch cannot hold the trials in {names}: their place is gone, "
                    "or is in vanilla, in an archive or in a file that is not UTF-8.",
                    names=names,
                )
            )
        if not patch.content:
            return
        try:
            guard_outputs([path], ending=".patch")
            with replacing(path) as draft:
                draft.write_bytes(patch.content)
        except OSError as error:
            self.refused.emit(not_written(path, error))
        else:
            self.noticed.emit(
                tr("Saved {file}. Apply it with git apply, in {folder}.", file=path.name, folder=root)
            )

    def save(self) -> None:
        """Write what must come back after a restart, if it has changed."""
        self._saving.stop()
        if (own := self._drafts.trials) != self._saved:
            remember_trials(self._drafts.packs, self._saved, own)
            self._saved = own

    def _on_opened(self) -> None:
        drafts, files, earlier = self._drafts, self.files, self._earlier_files
        self._earlier_files, is_again = files, drafts.packs == self._loaded.paths
        if not is_again:
            self.save()
            self._saved = recall_trials(self._loaded.paths)
            drafts.open_packs(self._loaded.paths, self._saved)
        else:
            moved = ((it, files.followed(it, earlier or files)) for it in drafts.all_trials)
            drafts.revise_trials({old: new for old, new in moved if new != old})
        settled = drafts.all_trials - {*files.unsettled(drafts.all_trials)}
        if is_again and (count := len(settled.intersection(self.all))):
            self.noticed.emit(tr("Trials that the files now hold, and that have gone: {count}", count=count))
        drafts.revise_trials(dict.fromkeys(settled))
        self._saving.start()

    def _announce(self) -> None:
        if self._drafts.trials != self._saved:
            self._saving.start()
        if self.all != self._announced:
            self._announced = self.all
            self.changed.emit()
