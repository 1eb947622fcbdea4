"""What is open, and what is wrong with it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from ...engine.diagnostics import Diagnostic
from ...engine.formats import Kind
from ...engine.opening import open_project
from ...engine.progress import Progress
from ...engine.project import SUBJECT_KINDS, Arrangement, Downloads, FileCache, OpenError, Project, Subject
from ...engine.scene import ActorSpec
from ..jobs.threads import WorkerThread
from ..text import tr

if TYPE_CHECKING:
    from ..jobs.processes import ProjectSources

_CHECK_DELAY_MILLISECONDS = 250
"""After a save. A check at once would slow the drawing of the new picture."""
_ARRIVAL_DELAY_MILLISECONDS = 100
"""Downloads that end within this time are read together."""
_MOST_PASSED_OVER = 24
_OWNER = re.compile(r"animation\.(\w+)\.")


class OpenProject(QObject):
    """The open project is read on a thread, read again when its files change, and checked for problems."""

    opened = Signal(bool)
    """Whether these are the same paths as before."""
    read_again = Signal()
    """After a reload or a change on disk. Whoever calls `open` is told through its `done` instead."""
    refused = Signal(str)
    """Why something could not be opened. What was open stays."""
    problems_changed = Signal()
    lag_changed = Signal()
    """`held_back` or `unopenable` has changed."""
    downloads_changed = Signal()
    """The hosts that are wanted or agreed, or the number of unfinished downloads."""
    _download_noticed = Signal(bool)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.project: Project | None = None
        self.paths: tuple[Path, ...] = ()
        self.vanilla: Path | None = None
        self.platform: str | None = None
        self.arrangement = Arrangement()
        self.downloads = Downloads(waits=False)
        """Those of the open project. Consent lasts until other paths are opened."""
        self._earlier_downloads: list[Downloads] = []
        self._has_arrivals = False
        self._arrivals_due = QTimer(self, singleShot=True, interval=_ARRIVAL_DELAY_MILLISECONDS)
        self._arrivals_due.timeout.connect(self._read_arrivals)
        self._download_noticed.connect(self._on_download, Qt.ConnectionType.QueuedConnection)
        self.problems: Sequence[Diagnostic] = ()
        self.silenced: frozenset[str] = frozenset()
        """Codes that are left out of `problems`."""
        self._found: Sequence[Diagnostic] = ()
        self.file_cache = FileCache()
        """Of the files that the project was read from."""
        self.is_update = False
        """The project came of a change on disk, not of something that the user asked for."""
        self.held_back: Sequence[Diagnostic] = ()
        """What is wrong with the files whose last good version is in use."""
        self.unopenable = ""
        """Why the paths cannot be opened at present."""
        self.loader, self.updater, self.checker = WorkerThread(self), WorkerThread(self), WorkerThread(self)
        self._problems_seen = self._revision = self._readings = 0
        self._check_due = QTimer(self, singleShot=True, interval=_CHECK_DELAY_MILLISECONDS)
        self._check_due.timeout.connect(self._check_now)
        self._awaits_check = self._is_unchecked = False

    @property
    def is_current(self) -> bool:
        """Every change that has been noticed on disk has been read and checked."""
        is_busy = self.updater.busy or self.checker.busy or self._awaits_check or self._has_arrivals
        return self._revision == self.file_cache.revision and not is_busy

    @property
    def opening(self) -> "ProjectSources":
        """For another process to open what is open here, with the downloads that the user has agreed to."""
        from ..jobs.processes import ProjectSources

        opening = ProjectSources.of(self.paths, self.vanilla, self.platform, self.arrangement)
        hosts = tuple(self.downloads.agreed_hosts)
        return opening._replace(any_host=self.downloads.any_host, hosts=hosts, number=self._readings)

    def open(
        self,
        paths: tuple[Path, ...],
        vanilla: Path | None,
        platform: str | None,
        arrangement: Arrangement,
        done: Callable[[Project], None],
    ) -> None:
        """Returns at once. Without `vanilla`, the one in use stays."""
        vanilla, file_cache = vanilla or self.vanilla, FileCache()
        downloads = self.downloads.successor(keeps_consent=self.paths in ((), paths))
        read = _reader(paths, vanilla, platform, replace(arrangement, downloads=downloads), file_cache)

        def load(progress: Progress) -> Project | str:
            it = read(progress)
            if isinstance(it, str) or it.subjects or it.problems() or animated_vanilla_subjects(it):
                return it
            if it.servers.stack.own:  # There is nothing to show, but much to check.
                return it
            return tr("There is no entity or model in {paths}.", paths=", ".join(map(str, paths)))

        def loaded(result: Project | str) -> None:
            if isinstance(result, str):
                self.refused.emit(result)
                self.update()
                return
            again = paths == self.paths
            self.updater.cancel()
            self.checker.cancel()
            self._check_due.stop()
            self.paths, self.vanilla, self.platform, self.arrangement = paths, vanilla, platform, arrangement
            self.file_cache, self._revision, self._awaits_check = file_cache, 0, False
            self._take_up(downloads)
            self._show_problems(())
            self._announce(result, again, is_update=False)
            done(result)

        self.loader.start(load, loaded)

    def update(self) -> None:
        """Read what `file_cache` has found changed. A change that comes meanwhile is read next."""
        self._show_lag(self.unopenable)
        is_busy = self.loader.busy or self.updater.busy
        if self.paths and not is_busy and (self._revision != self.file_cache.revision or self._has_arrivals):
            self._revision, self._awaits_check, self._has_arrivals = self.file_cache.revision, True, False
            self._check_due.stop()
            self.checker.cancel()
            arrangement = replace(self.arrangement, downloads=self.downloads)
            read = _reader(self.paths, self.vanilla, self.platform, arrangement, self.file_cache)
            self.updater.start(read, self._updated)

    def reload(self) -> None:
        if self.paths:
            self.open(self.paths, None, self.platform, self.arrangement, lambda _: self.read_again.emit())

    def allow_hosts(self, hosts: Sequence[str]) -> None:
        self.downloads.agree(hosts)
        self._on_download(is_news=True)

    def silence(self, codes: frozenset[str]) -> None:
        self.silenced = codes
        self._show_problems(self._found)

    def look_for_problems(self) -> None:
        """Checks each reading once, and then lists what playing meets. Cheap enough for every frame."""
        project, is_free = self.project, not self.checker.busy and not self._awaits_check
        if self._is_unchecked:
            self._is_unchecked = False
            if self.is_update:
                self._check_due.start()
            else:
                self._check_now()
        elif project and is_free and len(project.library.problems) != self._problems_seen:
            self._problems_seen = len(project.library.problems)
            self.checker.start(lambda _: project.problems(), self._show_problems)

    def close(self) -> None:
        self._check_due.stop()
        self.loader.close()
        self.updater.close()
        self.checker.close()
        for downloads in (*self._earlier_downloads, self.downloads):
            downloads.close()
        self._arrivals_due.stop()

    def _announce(self, project: Project, again: bool, is_update: bool) -> None:
        self.project, self.is_update, self._problems_seen, self._is_unchecked = project, is_update, 0, True
        self._show_lag("")
        self._readings += 1
        self.opened.emit(again)

    def _take_up(self, downloads: Downloads) -> None:
        """What was under way for the project before never takes effect."""
        self.downloads.stop()
        self._earlier_downloads = [it for it in (*self._earlier_downloads, self.downloads) if it.is_working]
        self.downloads, self._has_arrivals = downloads, False
        downloads.on_change = self._download_noticed.emit
        self.downloads_changed.emit()

    def _on_download(self, is_news: bool) -> None:
        self._has_arrivals |= is_news
        if is_news and not self._arrivals_due.isActive() and not self.downloads.is_stopped:
            self._arrivals_due.start()
        self.downloads_changed.emit()

    def _read_arrivals(self) -> None:
        """A check asks for every download, so cutting it short would only bring more rounds."""
        if self.checker.busy:
            self._arrivals_due.start()
        else:
            self.update()

    def _updated(self, result: Project | str) -> None:
        """The problems from before stay listed until the check has run."""
        if isinstance(result, str):
            self._show_lag(result)
            self._check_due.start()
        else:
            self._announce(result, again=True, is_update=True)
            self.read_again.emit()
        self.update()

    def _check_now(self) -> None:
        if self.project is not None and not self.updater.busy:
            self._awaits_check = False
            self.checker.start(self.project.check, self._show_problems)

    def _show_lag(self, unopenable: str) -> None:
        if (lag := (self.file_cache.held_back, unopenable)) != (list(self.held_back), self.unopenable):
            self.held_back, self.unopenable = lag
            self._show_problems(self._found)
            self.lag_changed.emit()

    def _show_problems(self, problems: Sequence[Diagnostic]) -> None:
        self._found = problems
        self.problems = [it for it in (*self.held_back, *problems) if it.code not in self.silenced]
        self.problems_changed.emit()


def first_subject(project: Project) -> ActorSpec | None:
    """So that something moves: the first entity with animations, or a model with its best clip."""
    own = in_listed_order(project, project.subjects)[:_MOST_PASSED_OVER]
    subject = next((it for it in own if it.kind == "entity" and it.animations), None)
    if (subject := subject or next(iter((*animated_vanilla_subjects(project), *own)), None)) is None:
        return None
    moving = (name for name in subject.animations if not name.startswith("display."))  # Java views are still
    return ActorSpec(subject.id, subject.kind, next(moving, None) if subject.kind == "model" else None)


def in_listed_order(project: Project, subjects: Sequence[Subject]) -> list[Subject]:
    """Within a kind, an add-on's own come before the game's, and mobs with a name before bullets without."""
    kinds, names = list(SUBJECT_KINDS), project.items.names

    def rank(it: Subject) -> tuple[int, bool, bool]:
        is_nameless = it.kind == "entity" and not names.of(it.kind, it.id)
        return kinds.index(it.kind), it.id.startswith("minecraft:"), is_nameless

    return sorted(subjects, key=rank)


def animated_vanilla_subjects(project: Project) -> list[Subject]:
    """The game's entities that an add-on has clips for: by their names, or by the player's bones."""
    library, packs = project.library, [it for it in project.library.stack.own if it.manifest.version]
    clips = library.entries(Kind.CLIP, packs)
    names = {
        word for key in (*clips, *library.entries(Kind.CONTROLLER, packs)) for word in _OWNER.findall(key)
    }
    if not library.entries(Kind.ENTITY, packs) and any("rightarm" in it.bone_names for it in clips.values()):
        names.add("player")
    return [it for it in project.vanilla_subjects if it.id.partition(":")[2] in names] if names else []


def _reader(
    paths: tuple[Path, ...], vanilla: Path | None, platform: str | None, stack: Arrangement, cache: FileCache
) -> Callable[[Progress], Project | str]:
    def read(progress: Progress) -> Project | str:
        for path in filter(None, (*paths, vanilla)):
            cache.follow(str(path))
        try:
            with cache.in_use():
                project = open_project(paths, vanilla=vanilla, platform=platform, arrangement=stack)
        except OpenError as error:
            return str(error)
        project.read_ahead(progress)
        return project

    return read
