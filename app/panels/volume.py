"""The mute button and the volume slider."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QSizePolicy, QSlider, QToolButton, QWidget

from ..text import tooltip, tr
from ..workspace import Workspace
from ..workspace.audio import FULL_VOLUME
from .transport import Transport
from .widgets import row


class VolumeControl(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._audio = audio = workspace.audio
        self.mute = QToolButton(autoRaise=True)
        self.mute.setIconSize(QSize(20, 20))
        self.mute.setDefaultAction(Transport.of(workspace).mute)
        self.slider = slider = QSlider(Qt.Orientation.Horizontal)
        slider.setRange(0, FULL_VOLUME)
        slider.setFixedWidth(64)
        slider.setAccessibleName(tr("Volume"))
        slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setLayout(row(self.mute, slider))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._show_volume()
        slider.valueChanged.connect(lambda value: audio.set_volume(value, remember=not slider.isSliderDown()))
        slider.sliderReleased.connect(lambda: audio.set_volume(slider.value()))
        audio.changed.connect(self._show_volume)

    def _show_volume(self) -> None:
        self.slider.setToolTip(tooltip(tr("Volume: {percent}%", percent=self._audio.volume)))
        with QSignalBlocker(self.slider):
            self.slider.setValue(self._audio.volume)
