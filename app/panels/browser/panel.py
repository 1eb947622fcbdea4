"""The subjects that were opened, and the chosen one's animations."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSize, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QSplitter, QToolButton, QWidget

from ....engine.language import ENGLISH
from ....engine.project import Project, Subject
from ....engine.runtime import Variants
from ....engine.scene import ActorSpec
from ...text import KIND_TITLES, tooltip, tr
from ...thumbnails.supply import Thumbnails, Who
from ...workspace import Workspace
from ...workspace.open_project import animated_vanilla_subjects, in_listed_order
from ..scene import offer_roles
from ..widgets import ElidedLabel, PanelWidget, column, icon_button, row, search_box
from .animations import AnimationList
from .subjects import ListedSubject, SubjectGroup, SubjectList

_GRID_SETTING, _BASE_POSE_SETTING = "subject_grid", "base_pose"
_MOST_COUNTED = 9999
"""A player with many switches has millions of variants, and their number says nothing."""
_FEW = 12
"""With more subjects of its own, a pack opens as a grid, and has buttons that lead to each kind."""
_SUBJECTS_SHARE = 0.6
_ICONS = {
    "entity": "paw",
    "attachable": "sword",
    "model": "cube-outline",
    "particle": "shimmer",
    "block": "cube",
}
_GAME_ICON = "minecraft"
_CALM_MILLISECONDS, _AFTER_A_SAVE_MILLISECONDS = 100, 1500


class Panel(PanelWidget):
    """The browser lists the subjects and their animations, and shows the one that is picked."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, opened = workspace, workspace.loaded.opened
        self.search = search_box(tr("Search subjects"), opened)
        self.subjects = SubjectList()
        self.kinds = KindBar(self.subjects)
        self.grid_button = icon_button("view-grid-outline", tr("Show as a grid"), self._switch_view)
        self.grid_button.setCheckable(True)
        self.variants = VariantStepper(workspace)
        self.animation_search = search_box(tr("Search animations"), opened)
        self.animations = AnimationList(workspace)
        self.base_pose = QCheckBox(tr("Base pose"))
        self.base_pose.setToolTip(
            tooltip(tr("A clip that plays alone keeps the still clips that the entity plays along with it."))
        )
        self._pictures = _SubjectPictures(self.subjects, workspace) if workspace.makes_thumbnails else None

        self._splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._is_split_by_user = False
        top = row(self.search, self.grid_button), self.kinds, self.subjects
        for parts in (top, (self.variants, row(self.animation_search, self.base_pose), self.animations)):
            self._splitter.addWidget(half := QWidget())
            half.setLayout(column(*parts))
        self.setLayout(column(self._splitter, margin=4))

        for view in (self.subjects, self.animations):
            offer_roles(view, workspace, view.actor_at)
        for box, view in ((self.search, self.subjects), (self.animation_search, self.animations)):
            box.textChanged.connect(view.filter)
            box.returnPressed.connect(view.choose_best_match)
        self.base_pose.clicked.connect(self._switch_base_pose)
        self._splitter.splitterMoved.connect(self._keep_split)
        self.subjects.currentRowChanged.connect(self._on_subject_picked)
        self.follow(self._list_subjects, opened)
        self.follow(self._show_choice, workspace.stage.shown)
        self.follow(self._reveal, workspace.inspection.selected)
        self.follow(self.variants.find_variants, workspace.stage.shown)
        self.follow(self.variants.show_place, workspace.inputs.changed, workspace.stage.frame_changed)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_room()

    def _keep_split(self) -> None:
        self._is_split_by_user = True

    def _share_room(self) -> None:
        """What a few subjects do not need goes to the clips. The game's entities are there to scroll to."""
        if self._is_split_by_user or not self.subjects.groups:
            return
        whole, own = self._splitter.height(), sum(it.icon != _GAME_ICON for it in self.subjects.groups)
        above = sum(it.sizeHint().height() + 4 for it in (self.search, self.kinds) if not it.isHidden())
        needed = above + self.subjects.height_for(own) + 3 * self.fontMetrics().height()
        top = min(max(needed, whole // 4), round(whole * _SUBJECTS_SHARE))
        self._splitter.setSizes([top, whole - top])

    def _switch_view(self) -> None:
        self._workspace.settings.set(_GRID_SETTING, self.grid_button.isChecked())
        self.subjects.show_as_grid(self.grid_button.isChecked())
        self._share_room()

    def _list_subjects(self) -> None:
        loaded, bar = self._workspace.loaded, self.subjects.verticalScrollBar()
        groups, scrolled = _groups_of(loaded.project) if loaded.project else [], bar.value()
        if groups != self.subjects.groups:
            has_many = sum(len(it.subjects) for it in groups if it.icon != _GAME_ICON) > _FEW
            self.grid_button.setChecked(self._workspace.settings.get(_GRID_SETTING, has_many))
            self.subjects.show_groups(groups)
            self.subjects.show_as_grid(self.grid_button.isChecked())
            self.kinds.show_groups(groups if has_many and groups[1:] else ())
            self._share_room()
            self._mark_subject()
            if loaded.is_update:
                self.subjects.doItemsLayout()
                bar.setValue(scrolled)
        if self._pictures:
            self._pictures.renew()

    def _mark_subject(self) -> None:
        choice = self._workspace.stage.subject
        self.subjects.mark(choice and choice.who)

    def _show_choice(self) -> None:
        self._mark_subject()
        project, choice = self._workspace.stage.project, self._workspace.stage.subject
        self.animations.show_subject(project and choice and project.subject(choice.subject, choice.kind))
        has_base = choice is not None and choice.kind in ("entity", "attachable")
        usual = self._workspace.settings.get(_BASE_POSE_SETTING, True)
        self.animations.keeps_base_pose = choice.base_pose if choice and choice.animation else usual
        self.base_pose.setChecked(self.animations.keeps_base_pose)
        self.base_pose.setVisible(has_base)

    def _switch_base_pose(self, is_on: bool) -> None:
        """It is an edit of the clip that plays alone, and the choice for those that are picked later."""
        workspace, self.animations.keeps_base_pose = self._workspace, is_on
        workspace.settings.set(_BASE_POSE_SETTING, is_on)
        if (spec := workspace.inputs.edits.current).subject.animation:
            workspace.show(spec.changed(base_pose=is_on))

    def _reveal(self) -> None:
        if item := self.animations.reveal():
            if item.isHidden():
                self.animation_search.clear()
            self.animations.scrollToItem(item)

    def _on_subject_picked(self, place: int) -> None:
        """Each subject keeps its scene, but the holder's skin stays on from one attachable to the next."""
        if subject := self.subjects.subject_in(place):
            spec = self._workspace.scene_of(ActorSpec(subject.id, subject.kind))
            outfit, showing = spec.subject.outfit, self._workspace.stage.subject
            if showing and showing.kind == subject.kind == "attachable":
                outfit = replace(outfit, skin=showing.outfit.skin, slim=showing.outfit.slim)
            self._workspace.show(spec.changed(animation=None, base_pose=False, texture=None, outfit=outfit))


def _groups_of(project: Project) -> list[SubjectGroup]:
    def listed(subject: Subject) -> ListedSubject:
        name, english = (project.items.names.of(subject.kind, subject.id, it) for it in (None, ENGLISH))
        return ListedSubject(subject.kind, subject.id, name, english, subject.file)

    animated = animated_vanilla_subjects(project)
    own = in_listed_order(project, [*animated, *project.subjects])
    groups = [
        SubjectGroup(tr(title), _ICONS[kind], tuple(listed(it) for it in own if it.kind == kind))
        for kind, title in KIND_TITLES.items()
    ]
    others = tuple(listed(it) for it in project.vanilla_subjects if it not in animated)
    groups.append(SubjectGroup(tr("The game's entities"), _GAME_ICON, others))
    return [it for it in groups if it.subjects]


class KindBar(QWidget):
    """This has a button for each group of subjects, which says how many were found and scrolls to them."""

    def __init__(self, subjects: SubjectList) -> None:
        super().__init__()
        self._subjects, self._row = subjects, row()
        self.buttons: list[QToolButton] = []
        self._row.setSpacing(0)
        self.setLayout(self._row)
        subjects.view_changed.connect(self._follow_list)

    def show_groups(self, groups: Sequence[SubjectGroup]) -> None:
        for button in self.buttons:
            button.hide()
            button.deleteLater()
        self.buttons = [
            icon_button(it.icon, it.title, partial(self._go_to, at)) for at, it in enumerate(groups)
        ]
        for button in self.buttons:
            button.setCheckable(True)
            button.setFont(self._subjects.small_font())
            button.setIconSize(QSize(14, 14))
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            self._row.addWidget(button)
        self.setVisible(bool(groups))
        self._follow_list()

    def _go_to(self, place: int) -> None:
        self._subjects.scroll_to_group(place)
        self._check(place)

    def _follow_list(self) -> None:
        for button, count in zip(self.buttons, self._subjects.counts, strict=False):
            button.setText(str(count))
            button.setEnabled(count > 0)
        self._check(self._subjects.group_in_view() if self.buttons else None)

    def _check(self, place: int | None) -> None:
        for at, button in enumerate(self.buttons):
            button.setChecked(at == place)


class _SubjectPictures(QObject):
    """This asks for thumbnails of the subjects in view, then of the next screen, and shows them."""

    def __init__(self, view: SubjectList, workspace: Workspace) -> None:
        super().__init__(view)
        self._view, self._loaded = view, workspace.loaded
        self._paths = self._loaded.paths
        self._files: dict[Who, Path] = {}
        self._thumbnails = Thumbnails(workspace)
        self._calm = QTimer(self, singleShot=True)
        self._calm.timeout.connect(self._want_those_in_view)
        self._thumbnails.made.connect(self._on_made)
        workspace.closing.connect(self._calm.stop)
        view.view_changed.connect(self._look_again)

    def renew(self) -> None:
        """After a reload the old pictures stay until the new ones come, which wait for the viewport's."""
        if self._paths != self._loaded.paths:
            self._paths, self._files = self._loaded.paths, {}
        for who, file in self._files.items():
            self._view.show_picture(who, file)
        self._thumbnails.want(())
        self._calm.start(_AFTER_A_SAVE_MILLISECONDS if self._loaded.is_update else _CALM_MILLISECONDS)

    def _look_again(self) -> None:
        self._calm.start(max(self._calm.remainingTime(), _CALM_MILLISECONDS))

    def _want_those_in_view(self) -> None:
        self._thumbnails.want((it.kind, it.id) for it in self._view.in_view(screens=2))

    def _on_made(self, kind: str, identifier: str, file: Path | None) -> None:
        if file is not None:
            self._files[kind, identifier] = file
            self._view.show_picture((kind, identifier), file)


class VariantStepper(QWidget):
    """The stepper goes through the subject's looks by pinning the inputs that choose them."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._variants: Variants | None = None
        self._shown: int | None = None
        self.previous = icon_button("chevron-left", tr("Previous variant"), lambda: self._step(-1))
        self.next = icon_button("chevron-right", tr("Next variant"), lambda: self._step(1))
        self.caption = ElidedLabel()
        self.caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(row(self.previous, self.caption, self.next, stretch=1))

    def find_variants(self) -> None:
        stage = self._workspace.stage
        found = stage.preview and Variants(stage.preview, stage.controls)
        self._variants, self._shown = found if found and found.axes else None, None
        self.setVisible(self._variants is not None)
        self.show_place()

    def show_place(self) -> None:
        if (variants := self._variants) is None:
            return
        place = variants.place(self._workspace.inputs.pins, self._workspace.playhead.time)
        if place != self._shown:
            self._shown = place
            counted = tr("Variant {place} of {count}", place=place + 1, count=variants.count)
            self.caption.setText(counted if variants.count <= _MOST_COUNTED else tr("Variants"))
            lines = (
                f"{name} = {value if isinstance(value, str) else format(value, 'g')}"
                for name, value in variants.values_at(place).items()
            )
            self.caption.setToolTip(tooltip(*lines))

    def _step(self, direction: int) -> None:
        if self._variants is not None:
            inputs = self._workspace.inputs
            inputs.replace(self._variants.stepped(inputs.pins, self._workspace.playhead.time, direction))
