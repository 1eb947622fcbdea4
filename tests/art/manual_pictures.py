"""Make every picture and film of the manual, from the real window.

From `tests/`, run `python -m art.manual_pictures`. Name some, such as `film inputs`, to make only those.
"""

import os
import shutil
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
from displays import start_display
from driving import activate, click, delete, has_built_panels, panel, pixels_of, seek, settle, wait_until
from PIL import Image
from PySide6.QtCore import QDeadlineTimer, QPoint
from PySide6.QtWidgets import QApplication
from window_tour import show

from bonescope.app.panels.scene.editor import SceneEditor
from bonescope.app.settings import Settings
from bonescope.app.window.appearance import apply_appearance
from bonescope.app.window.display import start_application
from bonescope.app.window.main_window import MainWindow
from bonescope.app.workspace import Workspace
from bonescope.app.workspace.aids import Aid
from bonescope.engine.analysis.bones.rigs import BoneRef
from bonescope.engine.formats.entry import Kind
from bonescope.engine.model import Channel
from bonescope.engine.scene import TARGET, ActorSpec, CommandKey, Key, Pins, SceneSpec
from bonescope.resources import resource_path

from .screen_film import ScreenFilm

IMAGES = Path(__file__).parents[2] / "docs/images"
WINDOW_SIZE = (1366, 768)

EMBER = ActorSpec("bonescope:ember", "entity")
SWORD = ActorSpec("bonescope:ember_sword", "attachable")
WALKING = replace(
    EMBER,
    pins=Pins(
        {
            "query.ground_speed": [Key(1.0, 2.0), Key(5.0, 5.0)],
            "query.target_y_rotation": [Key(2.5, 18.0)],
            "query.is_delayed_attacking": [Key(7.0, 1.0), Key(7.2, 0.0)],
        }
    ),
)
ENRAGED = replace(EMBER, commands=(CommandKey(1.0, "event entity @s bonescope:enrage"),))
MISTAKES = {
    "animations/ember.animation.json": ('"jaw"', '"jaws"'),
    "animation_controllers/ember.animation_controllers.json": ("query.is_sitting", "query.is_siting"),
    "entity/ember.entity.json": ('"bonescope:fire_puff"', '"bonescope:fire_puf"'),
}


@contextmanager
def opened_window(layout, language="en"):
    """A window on the demo, which remembers nothing of an earlier one."""
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"BONESCOPE_HOME": home, "BONESCOPE_GAME_ROOTS": home}
        for key, value in {"layout": layout, "theme": "dark", "language": language}.items():
            Settings().set(key, value)
        apply_appearance(QApplication.instance(), Settings())
        workspace = Workspace(Settings())
        workspace.makes_thumbnails = True
        workspace.stage.shown.connect(lambda: workspace.playhead.set_playing(False))
        workspace.open_demo()
        window = MainWindow(workspace)
        window.show()
        activate(window)
        wait_until(lambda: workspace.stage.frame is not None and has_built_panels(window))
        yield window
        window.close()
        delete(window)


def play(window, actor, time, yaw=35.0, zoom=1.0):
    workspace = window.workspace
    workspace.show(SceneSpec((actor,)))
    settle(workspace)
    aim(window, time, yaw, zoom)


def aim(window, time, yaw, zoom):
    view = window.workspace.view
    view.set_camera(replace(view.camera, yaw=yaw))
    view.look_at(seek(window.workspace, time))
    view.set_camera(replace(view.camera, extent=view.camera.extent / zoom))


def state_point(window, name):
    """Where a state of the graph is in the window."""
    view = panel(window, "states").view
    box = next(box for card in view.diagrams for box in card.boxes if box.state.name == name)
    return view.viewport().mapTo(window, view.mapFromScene(box.sceneBoundingRect().center()))


def picture_of(widget):
    return Image.fromarray(pixels_of(widget.grab().toImage())[..., :3].astype(np.uint8))


def at_rest(widget):
    """Its picture, once lanes, thumbnails and smooth edges have stopped arriving."""
    before = None
    while (picture := picture_of(widget)) != before:
        before = picture
        wait_until(QDeadlineTimer(900).hasExpired)
    return picture


def save(widget, name):
    """With a palette, a picture takes a third of the bytes."""
    picture = at_rest(widget).quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
    picture.save(IMAGES / f"{name}.png", optimize=True)


def see_your_mob(window):
    play(window, WALKING, 3.3)


def fit_a_weapon(window):
    play(window, SWORD, 0.0, yaw=-60.0, zoom=1.1)
    window.workspace.inspection.pick(BoneRef("sword"))
    (gizmo := window.viewport.gizmo).switch(Channel.POSITION, True)
    window.workspace.trials.change(gizmo.offer.gizmo.target.changes([0, -2.5, -1.5]))


def try_a_value(window):
    workspace = window.workspace
    play(window, WALKING, 3.3)
    main = workspace.loaded.project.library.find(Kind.CONTROLLER, "controller.animation.ember.main")
    roam = main.source.child("states", "roam")
    condition = roam.child("transitions", 2, "sit"), "query.is_sitting && query.is_on_ground"
    workspace.trials.change([(roam.child("blend_transition"), 0.45), condition])
    settle(workspace)
    workspace.trials.list_wanted.emit()
    panel(window, "inspector").values.search.setText("blend")


def debug_a_state(window):
    play(window, ENRAGED, 5.8)
    click(window, state_point(window, "sit"))


def tune_a_motion(window):
    play(window, WALKING, 3.3, yaw=70.0)
    for aid in (Aid.TRAILS, Aid.MOVING_FLOOR):
        window.workspace.aids.switch(aid, True)
    window.workspace.inspection.pick(BoneRef("head"))
    panel(window, "inspector")
    at_rest(window)  # The timeline scrolls to the bone's lanes first, and then to the plot.
    window.workspace.plot_wanted.emit("head.rotation")


def time_an_attack(window):
    workspace = window.workspace
    (editor := SceneEditor.of(workspace)).add(SWORD, TARGET)
    wait_until(lambda: len(editor.spec.actors) == 2)
    workspace.aids.switch(Aid.REACH, True)
    aim(window, 0.65, yaw=100.0, zoom=1.05)
    panel(window, "inspector").show_trials()
    panel(window, "inspector").values.search.setText("delayed_attack")


TASKS = {
    "see-your-mob": ("preview", see_your_mob),
    "fit-a-weapon": ("fit", fit_a_weapon),
    "try-a-value": ("debug", try_a_value),
    "debug-a-state": ("debug", debug_a_state),
    "tune-a-motion": ("debug", tune_a_motion),
    "time-an-attack": ("debug", time_an_attack),
}
"""Pictures of the whole window, each with its layout."""


def walk(window):
    play(window, WALKING, 3.3)


def enrage(window):
    play(window, ENRAGED, 1.6)


def hold_the_sword(window):
    play(window, SWORD, 0.0)


def select_the_head(window):
    walk(window)
    window.workspace.inspection.pick(BoneRef("head"))


def open_a_faulty_copy(window):
    copy = shutil.copytree(resource_path("demo"), Path(os.environ["BONESCOPE_HOME"], "demo"))
    for name, (right, wrong) in MISTAKES.items():
        file = copy / "resource_pack" / name
        file.write_text(file.read_text("utf-8").replace(right, wrong, 1), "utf-8")
    show(window, copy)


def open_a_server(window):
    show(window, resource_path("examples/fmm"))


PANELS = {
    "start": ((300, 320), walk),
    "browser": ((320, 640), walk),
    "packs": ((340, 380), walk),
    "inputs": ((360, 420), walk),
    "timeline": ((900, 300), walk),
    "states": ((620, 280), walk),
    "inspector": ((520, 460), select_the_head),
    "behaviour": ((360, 480), enrage),
    "outfit": ((340, 360), hold_the_sword),
    "problems": ((760, 230), open_a_faulty_copy),
    "platform": ((440, 260), open_a_server),
}
"""Pictures of one panel, each with its size. They share a window, so those that open other packs are last."""


def save_panels(names):
    with opened_window("preview") as window:
        for name in names:
            size, prepare = PANELS[name]
            prepare(window)
            dock, shown = window.docks[name], panel(window, name)
            dock.setFloating(True)
            dock.resize(*size)
            save(shown, name)
            dock.setFloating(False)


def save_film(language, name):
    """Ember is enraged and sits down. The run is rewound, and a state is asked why it is active."""
    with opened_window("debug", language) as window:
        play(window, ENRAGED, 0.0, zoom=0.87)
        workspace, ruler = window.workspace, panel(window, "timeline").ruler
        film = ScreenFilm(lambda: picture_of(window))

        def on_ruler(time):
            return ruler.viewport().mapTo(window, QPoint(round(ruler.position_of(time).x()), 8))

        at_rest(window)
        for time in np.linspace(0.6, 6.0, 28):
            seek(workspace, time)
            film.hold(0.12)
        film.move_pointer(state_point(window, "sit"), on_ruler(6.0))
        for time in np.linspace(6.0, 1.6, 10):
            seek(workspace, time)
            film.hold(0.12, on_ruler(time), is_pressed=True)
        film.move_pointer(on_ruler(1.6), state := state_point(window, "blazing"))
        film.hold(0.3, state, is_pressed=True)
        click(window, state)
        at_rest(window)
        film.hold(5.0, state_point(window, "blazing"))
        film.save(IMAGES / f"{name}.gif")


FILMS = {"film": "en", "film.zh-CN": "zh_CN"}


def main(names):
    if unknown := set(names) - {*TASKS, *PANELS, *FILMS}:
        sys.exit(f"There is no picture called {', '.join(sorted(unknown))}.")
    for variable in ("BONESCOPE_LANGUAGE", "BONESCOPE_VANILLA"):
        os.environ.pop(variable, None)
    start_display(*WINDOW_SIZE)
    start_application()
    for name, (layout, prepare) in TASKS.items():
        if name in names:
            with opened_window(layout) as window:
                prepare(window)
                save(window, name)
    if panels := [name for name in PANELS if name in names]:
        save_panels(panels)
    for name, language in FILMS.items():
        if name in names:
            save_film(language, name)


if __name__ == "__main__":
    main(sys.argv[1:] or [*TASKS, *PANELS, *FILMS])
