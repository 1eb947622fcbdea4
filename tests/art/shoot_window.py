"""Make the README's picture: `python -m art.shoot_window`, from `tests/`, with a display."""

import tempfile
from pathlib import Path

from PySide6.QtTest import QTest

from bonescope.app.settings import Settings
from bonescope.app.window.display import start_application
from bonescope.app.workspace import Workspace
from bonescope.engine.runtime.inputs.pins import Key, Pins

PICTURE = Path(__file__).parents[2] / "docs/images/window.png"
RUN = {
    "query.ground_speed": [Key(1.0, 2.0), Key(5.0, 5.0)],
    "query.target_y_rotation": [Key(2.5, 18.0)],
    "query.is_delayed_attacking": [Key(7.0, 1.0), Key(7.2, 0.0)],
}


def main():
    start_application()
    from bonescope.app.window.main_window import MainWindow

    with tempfile.TemporaryDirectory() as home:
        workspace = Workspace(Settings(Path(home, "settings.json")))
        workspace.open_demo()
        window = MainWindow(workspace)
        window.show()
        while workspace.stage.frame is None:
            QTest.qWait(50)
        workspace.playhead.set_playing(False)
        workspace.inputs.replace(Pins(RUN))
        workspace.playhead.seek(3.3)
        QTest.qWait(4000)
        window.grab().save(str(PICTURE))
        window.close()


if __name__ == "__main__":
    main()
