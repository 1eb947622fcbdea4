"""The subject's controllers, with the reasons for what they do."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QMenu, QSplitter, QWidget

from ....engine.analysis.explain import ControllerUse, Hit, OnEntering, controller_uses, is_at_rest, states_in
from ....engine.analysis.history import SETTLING
from ....engine.analysis.search import StateTarget
from ....engine.runtime.client import Branch, ControllerLayer, ControllerNode, controller_layers, node_key
from ....engine.scene import FORCED
from ...text import tr
from ...theme import theme
from ...workspace import Workspace
from ...workspace.inspection import AnimationRef
from ..naming import title_of
from ..widgets import ElidedLabel, PanelWidget, action, column, hint, row, search_box
from .bar import Breadcrumbs, PauseButton, why_paused
from .details import Details, on_entering
from .diagram import Diagram, nested_in
from .graph import GraphView
from .layout import StoredPlacings
from .matching import search_controllers

_SIDE_BY_SIDE = 640
"""From this width on, a panel that is wider than it is tall has the explanation beside the graph."""
_MOST_UNFOLDED = 6
"""With more controllers than this, those that have played nothing are folded."""


class _Focus(NamedTuple):
    """One controller alone, or those that one of its states plays."""

    machine: ControllerUse
    state: int | None


class Panel(PanelWidget):
    """The State graph panel draws the controllers, and explains the state or arrow that is chosen."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._stage = workspace, workspace.stage
        self._places = StoredPlacings(workspace.settings)
        self._machines: list[ControllerUse] = []
        self._focus: _Focus | None = None
        self._paused_at: float | None = None
        self._subject: tuple[str, str] | None = None
        self.view, self.details = GraphView(), Details(workspace)
        self.crumbs, self.pause_button = Breadcrumbs(), PauseButton(workspace.breakpoints)
        self._hint, self.note = hint(), ElidedLabel()
        self.search = search_box(tr("Search states, clips, conditions"), workspace.loaded.opened)
        self._found: list[StateTarget] = []
        self._cards: dict[ControllerNode, Diagram] = {}
        self._unfolded: dict[str, bool] = {}
        """By title, in the order in which they are shown. One that the user has folded stays so."""
        self._split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._split.addWidget(self.view)
        self._split.addWidget(self.details)
        self.details.hide()
        self._show_note(None)
        self._body = QWidget()
        bar = row(self.search, self.pause_button, stretch=0, margin=3)
        self._body.setLayout(body := column(bar, self.crumbs, self.note, self._split, stretch=3))
        body.setSpacing(0)
        self.setLayout(column(self._body, self._hint))
        # Opening the pane moves the graph, which must wait until no second click can follow.
        self._opening = QTimer(self, singleShot=True, interval=QApplication.doubleClickInterval())
        self._opening.timeout.connect(self._open_details)

        self.view.chosen.connect(self._on_clicked)
        self.view.activated.connect(self._go_to)
        self.view.entered.connect(lambda machine, state: self._drill(_Focus(machine, state)))
        self.view.menu_wanted.connect(self._show_menu)
        self.view.unfolded.connect(self._unfold_by_hand)
        self.view.pointer_left.connect(self._light_diagrams)
        self.details.chosen.connect(self.choose)
        self.search.textChanged.connect(self._show_matches)
        self.search.returnPressed.connect(self._choose_next_match)
        workspace.playhead.mode_changed.connect(lambda: self.is_seen and self._light_diagrams())
        workspace.breakpoints.paused.connect(self._on_paused)
        workspace.loaded.opened.connect(self._on_opened)
        workspace.playhead.moved.connect(self._on_moved)
        self.follow(self._take_controllers, self._stage.shown)
        self.follow(self._mark_pauses, workspace.breakpoints.changed)
        self.follow(self._light_states, self._stage.frame_changed)
        self.follow(self._reveal_selection, workspace.inspection.selected)

    def choose(self, target: StateTarget | None) -> None:
        if target:
            self._bring_into_view(target.machine)
        self.view.choose(target)
        self._open_details()
        self._share_choice()

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_wide = self.width() >= max(_SIDE_BY_SIDE, self.height())
        wanted = Qt.Orientation.Horizontal if is_wide else Qt.Orientation.Vertical
        if wanted != self._split.orientation():
            self._split.setOrientation(wanted)
            self._share_room()

    def _on_clicked(self, target: StateTarget | None) -> None:
        self.view.choose(target)
        self._share_choice()
        if target and self.details.isHidden():
            self._opening.start()
        else:
            self._open_details()

    def _share_choice(self) -> None:
        inspection, choice = self._workspace.inspection, self.view.choice
        if choice:
            inspection.select(_selected_by(choice))
        elif isinstance(inspection.latest, AnimationRef) and inspection.latest.state is not None:
            bone = inspection.bone
            inspection.select(None)
            inspection.select(bone)

    def _reveal_selection(self) -> None:
        """A state is explained. For a clip or a bone, the states that play it are marked."""
        latest, choice = self._workspace.inspection.latest, self.view.choice
        if choice and latest == _selected_by(choice):
            return
        whole = latest._replace(state=None) if isinstance(latest, AnimationRef) else None
        if machine := next((it for it in self._machines if AnimationRef.of_controller(it) == whole), None):
            states = (StateTarget(machine, state) for state in range(len(machine.node.slots)))
            self._bring_into_view(machine)
            self.view.choose(next((it for it in states if _selected_by(it) == latest), None))
            self._open_details()
            if self.view.choice is None:
                self.view.reveal_card(machine)
        elif whole and (players := self._players_of_selection()):
            now = self._states()
            best = max(players, key=lambda it: now.get(it.machine.node) == it.state)
            self._bring_into_view(best.machine)
            self.view.reveal(best)
        self._mark_found()

    def _players_of_selection(self) -> list[StateTarget]:
        inspection = self._workspace.inspection
        latest, clips = inspection.latest, inspection.related_clips()
        if isinstance(latest, AnimationRef) and latest.key not in map(node_key, clips):
            return []
        return [
            StateTarget(machine, state)
            for machine in self._machines
            for state, slots in enumerate(machine.node.slots)
            if any(slot.node in clips for slot in slots)
        ]

    def _bring_into_view(self, machine: ControllerUse) -> None:
        """Out of a search or a nesting that hides it. A card that a search has found stays unfolded."""
        self._unfolded[title_of(machine)] = True
        if all(it.node is not machine.node for it in self.view.diagrams):
            self._focus = None
            self.search.clear()
            self._draw(keeps_place=True)

    def _unfold_by_hand(self, machine: ControllerUse) -> None:
        self._bring_into_view(machine)
        self.view.reveal_card(machine)

    def _fold(self, machine: ControllerUse) -> None:
        self._unfolded[title_of(machine)] = False
        self.choose(None)
        self._draw(keeps_place=True)

    def _show_matches(self) -> None:
        self._draw(keeps_place=False)
        if not self._is_searching:
            self.view.reveal(self.view.choice)

    def _choose_next_match(self) -> None:
        """Where only the names of controllers match, their initial states stand for them."""
        firsts = [StateTarget(it.machine, it.node.controller.initial) for it in self.view.diagrams]
        if found := self._found or firsts:
            place = next((at + 1 for at, it in enumerate(found) if it == self.view.choice), 0)
            self.choose(found[place % len(found)])

    def _open_details(self) -> None:
        self._opening.stop()
        target, was_hidden = self.view.choice, self.details.isHidden()
        self.details.setVisible(target is not None)
        if target and was_hidden:
            self._share_room()
        self.view.reveal(target)
        self.details.show_target(target)

    def _share_room(self) -> None:
        is_low = self._split.orientation() == Qt.Orientation.Vertical and self.height() < 500
        self._split.setSizes([4000, 6000] if is_low else [5500, 4500])

    def _go_to(self, target: StateTarget) -> None:
        self.choose(target)
        self._workspace.state_search.go_to(target)

    def _on_paused(self, hit: Hit) -> None:
        self.catch_up()
        self._show_note(hit)
        if self.isVisible() and isinstance(hit.breakpoint, OnEntering):
            states = (StateTarget(it, state) for it in self._machines for state in range(len(it.node.slots)))
            self.choose(next((it for it in states if on_entering(it) == hit.breakpoint), None))

    def _on_opened(self, again: bool) -> None:
        """Another pack's entity of the same name starts afresh."""
        if not again:
            self._subject = None

    def _on_moved(self) -> None:
        if self._paused_at not in (None, self._workspace.playhead.time):
            self._show_note(None)

    def _show_note(self, hit: Hit | None) -> None:
        """The line is always there, so that a pause does not move the graph from under the mouse."""
        self._paused_at = hit.time if hit else None
        advice = tr("Click a state or an arrow to ask why. Right-click for more.")
        if self._found and self._is_searching:
            advice = tr("Matches: {count}. Enter goes to the next.", count=len(self._found))
        elif self._is_searching and not self.view.diagrams:
            advice = tr("No controller, state, clip or condition matches.")
        self.note.setText("  " + (why_paused(hit.breakpoint, self.pause_button.titles) if hit else advice))
        self.note.setStyleSheet(f"color: {theme.accent if hit else theme.muted}; padding-bottom: 3px")

    def _show_menu(self, machine: ControllerUse, target: StateTarget | None, at: QPoint) -> None:
        workspace, controller, menu = self._workspace, machine.node.controller, QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        source = controller.source
        if target:
            self.choose(target)
            menu.addAction(action(menu, tr("Take me there"), partial(self._go_to, target)))
        if target and target.left is None:
            point, source = on_entering(target), controller.states[target.state].source
            switch, pauses = partial(workspace.breakpoints.switch, point), point in workspace.breakpoints.all
            menu.addAction(
                action(menu, tr("Force this state"), partial(workspace.state_search.go_to, target, True))
            )
            menu.addAction(action(menu, tr("Pause on entering"), switch, checked=pauses))
        elif target and target.left is not None:
            source = next(
                it.source for it in controller.states[target.left].transitions if it.target == target.state
            )
            menu.addAction(
                action(menu, tr("Replay this blend"), partial(workspace.state_search.loop_blend, target))
            )
        if any(name.startswith(FORCED) for name in workspace.inputs.pins):
            menu.addAction(action(menu, tr("Release forced states"), workspace.state_search.release))
        menu.addSeparator()
        menu.addAction(action(menu, tr("Open in the editor"), partial(workspace.source_wanted.emit, source)))
        menu.addAction(action(menu, tr("Lay out afresh"), partial(self._lay_out_afresh, machine)))
        if self._folds:
            menu.addAction(action(menu, tr("Fold this controller"), partial(self._fold, machine)))
        menu.popup(at)

    def _lay_out_afresh(self, machine: ControllerUse) -> None:
        self._places.forget(machine.node.controller)
        self._cards = {}
        self._draw(keeps_place=True)

    def _take_controllers(self) -> None:
        """After a reload, what was chosen is found again by its name."""
        preview, choice = self._stage.preview, self._stage.actor
        is_same, self._subject = choice is not None and choice.who == self._subject, choice and choice.who
        self._machines = controller_uses(preview) if preview else []
        self.pause_button.titles = {it.node.controller.id: title_of(it) for it in reversed(self._machines)}
        if preview and not is_same:
            self._unfolded = {}
            self._unfold_those_in_use(states_in(preview.fork().frame(SETTLING), self._machines))
        self._cards = {}
        focus, chosen = (self._focus, self.view.choice) if is_same else (None, None)
        again = focus and self._found_again(StateTarget(focus.machine, focus.state or 0))
        self._focus = (
            _Focus(again.machine, None if focus.state is None else again.state) if focus and again else None
        )
        self.view.choice = chosen and self._found_again(chosen)
        self._draw(keeps_place=is_same)
        self.details.setVisible(self.view.choice is not None)
        self.details.show_target(self.view.choice)
        self._body.setVisible(bool(self._machines))
        self._hint.setVisible(not self._machines)
        if preview and preview.clip and preview.program.entity.animations:
            self._hint.setText(tr("One clip is playing alone. Pick “Whole entity” to see the controllers."))
        else:
            self._hint.setText(tr("No animation controller is playing. Pick an entity that has one."))

    def _found_again(self, old: StateTarget) -> StateTarget | None:
        machine = next((it for it in self._machines if title_of(it) == title_of(old.machine)), None)
        if machine is None:
            return None
        states, before = machine.node.controller.states, old.machine.node.controller.states
        places = {state.name: place for place, state in enumerate(states)}
        if (state := places.get(before[old.state].name)) is None:
            return None
        left = None if old.left is None else places.get(before[old.left].name)
        is_joined = left is not None and any(it.target == state for it in states[left].transitions)
        return StateTarget(machine, state, left if is_joined else None)

    def _drill(self, focus: _Focus | None) -> None:
        self._focus = focus
        self.search.clear()
        self._draw(keeps_place=False)

    @property
    def _is_searching(self) -> bool:
        return bool(self.search.text().strip())

    @property
    def _folds(self) -> bool:
        return len(self._machines) > _MOST_UNFOLDED and not self._focus and not self._is_searching

    def _states(self) -> dict[ControllerNode, int]:
        return states_in(self._stage.frame, self._machines) if self._stage.frame else {}

    def _unfold_those_in_use(self, states: Mapping[ControllerNode, int]) -> bool:
        """They go last, so that no card moves. Whether there were any."""
        in_use = (it for it in self._machines if not is_at_rest(it.node, states.get(it.node)))
        # One with a single state has nothing to watch.
        new = [title_of(it) for it in in_use if len(it.node.slots) > 1 and title_of(it) not in self._unfolded]
        self._unfolded |= dict.fromkeys(new, True)
        return bool(new)

    def _draw(self, keeps_place: bool) -> None:
        shown, folded, trail = self._machines, [], []
        self._found = []
        if self._is_searching:
            found = search_controllers(shown, self.search.text())
            shown, self._found = [it for it, _ in found], [it for _, parts in found for it in parts]
        elif self._focus:
            machine, state = self._focus
            nodes = [machine.node] if state is None else nested_in(machine.node, state)
            shown = [it for it in shown if it.node in nodes]
            trail = [(tr("All"), partial(self._drill, None))]
            trail += [(text, partial(self._drill, focus)) for text, focus in self._trail(self._focus)]
        elif self._folds:
            places = {title: at for at, title in enumerate(self._unfolded) if self._unfolded[title]}
            folded = [it for it in shown if title_of(it) not in places]
            shown = sorted(
                (it for it in shown if title_of(it) in places), key=lambda it: places[title_of(it)]
            )
        else:
            shown = sorted(shown, key=lambda it: len(it.node.slots) == 1)
        self.crumbs.show_trail(trail)
        self.crumbs.setVisible(bool(trail))
        for machine in (it for it in shown if it.node not in self._cards):
            self._cards[machine.node] = Diagram(machine, self._places, self.font())
        self.view.show_diagrams([self._cards[it.node] for it in shown], folded, keeps_place)
        self.view.choose(self.view.choice)
        self._mark_pauses()
        self._mark_found()
        self._light_diagrams()
        if self._paused_at is None:
            self._show_note(None)

    def _mark_found(self) -> None:
        found = self._found if self._is_searching else self._players_of_selection()
        for diagram in self.view.diagrams:
            diagram.mark_found(found)

    def _trail(self, focus: _Focus) -> Iterator[tuple[str, _Focus]]:
        for leg in next(iter(focus.machine.routes(focus.state or 0)), ()):
            machine = focus.machine._replace(node=leg.node)
            yield title_of(machine), _Focus(machine, None)
            if leg.node is not focus.machine.node or focus.state is not None:
                yield leg.node.controller.states[leg.state].name, _Focus(machine, leg.state)

    def _mark_pauses(self) -> None:
        self.pause_button.refresh()
        for diagram in self.view.diagrams:
            for state, box in enumerate(diagram.boxes):
                box.pauses = (
                    on_entering(StateTarget(diagram.machine, state)) in self._workspace.breakpoints.all
                )
                box.update()

    def _light_states(self) -> None:
        if self._stage.is_frame_ahead:
            return
        self._light_diagrams()
        self.details.refresh()

    def _light_diagrams(self) -> None:
        if (frame := self._stage.frame) is None:
            return
        states, is_playing = self._states(), self._workspace.playhead.playing
        is_held = is_playing and (self.view.underMouse() or frame.time < SETTLING)
        if self._folds and not is_held and self._unfold_those_in_use(states):
            self._draw(keeps_place=True)
        for line, machine in self.view.folded.items():
            state = states.get(machine.node)
            line.show_state(None if state is None else machine.node.controller.states[state].name)
        layers = (layer for own in frame.group.values() for layer in own.layers)
        playing = {layer.node: layer for layer in controller_layers(layers)}
        pins = self._workspace.inputs.pins
        for diagram in self.view.diagrams:
            node, layer = diagram.node, playing.get(diagram.node)
            if layer is None and node in states:  # A behaviour pack's poses nothing, so it leaves no layer.
                layer = ControllerLayer(node, [Branch(states[node], 0.0, 1.0, [])], False)
            key = pins.key_at(FORCED + node.controller.id, frame.time)
            diagram.light(layer, key is not None and key.value is not None)


def _selected_by(target: StateTarget) -> AnimationRef:
    """An arrow belongs to the state that it leaves."""
    return AnimationRef.of_controller(target.machine, target.state if target.left is None else target.left)
