"""The slider from night to day."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSizePolicy, QSlider, QWidget

from ..panels.widgets import icon_button, label, row
from ..text import tooltip, tr
from ..workspace.view import View

_DAY = 100


class LightSlider(QWidget):
    def __init__(self, view: View) -> None:
        super().__init__()
        self._view = view
        self.slider = slider = QSlider(Qt.Orientation.Horizontal)
        slider.setRange(0, _DAY)
        slider.setFixedWidth(100)
        slider.setAccessibleName(tr("Light"))
        slider.setToolTip(tooltip(tr("From night to day. What glows does not dim.")))
        self.night = icon_button("weather-night", tr("Night"), lambda: slider.setValue(0))
        self.day = icon_button("white-balance-sunny", tr("Day"), lambda: slider.setValue(_DAY))
        self.setLayout(row(label(tr("Light")), self.night, slider, self.day))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._show_light()
        slider.valueChanged.connect(lambda value: view.set_style(replace(view.style, light=value / _DAY)))
        view.changed.connect(self._show_light)

    def _show_light(self) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(self._view.style.light * _DAY))
