"""Mute and volume, and playing the run's sounds as the playhead passes them."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from ...engine.model import Recording
from ...engine.runtime.sound import Due, Listener, MissingSound, Soundtrack, Voice
from ...engine.scene import INSTANT, ActorSpec
from ..jobs.threads import WorkerThread
from ..settings import Settings
from ..text import tr
from .playhead import Playhead
from .stage import Stage

if TYPE_CHECKING:
    from ..audio.sound_queue import SoundQueue
    from ..audio.speakers import Pull, Speakers

FULL_VOLUME, DEFAULT_VOLUME = 100, 80

_NO_DEVICE = "no-device"


def open_speakers(pull: "Pull") -> "Speakers":
    from ..audio.speakers import Speakers

    return Speakers(pull)


def why_silent(voice: Voice) -> str:
    """Empty for one that can be heard."""
    if isinstance(voice.heard, Recording):
        fault = voice.heard.outline.fault
        return fault.message if fault and not voice.seconds else ""
    return {
        MissingSound.UNDECLARED: tr("the entity's sound_effects has no '{name}'", name=voice.name),
        MissingSound.UNDEFINED: tr("no sound is defined for '{name}'", name=voice.name),
        MissingSound.EMPTY: tr("the definition of '{name}' lists no sounds", name=voice.name),
    }[voice.heard]


class Audio(QObject):
    """Audio plays the run's sounds as the playhead passes them, and holds mute and volume."""

    changed = Signal()
    """Mute, volume, or whether there is a device."""
    lane_changed = Signal()
    """The subject's sounds have been decoded, or `no_device` has changed."""
    noticed = Signal(str)
    """Why something is not heard. Each kind of reason is given once for a subject."""

    def __init__(self, stage: Stage, playhead: Playhead, settings: Settings, parent: QObject) -> None:
        super().__init__(parent)
        self.muted = settings.get("muted", False)
        self.volume = min(max(settings.get("volume", DEFAULT_VOLUME), 0), FULL_VOLUME)
        self.open_output: Callable[[Pull], Speakers] | None = None
        """Only the real application sets this, so that nothing else makes a noise."""
        self.no_device = ""
        """Why none could be opened."""
        self.loader = WorkerThread(self)
        """Decodes the subject's sounds ahead of their time."""
        self.is_loaded = False
        self.longest = 0.0
        """The seconds that any of them can ring. 0 until they are loaded."""
        self._stage, self._playhead, self._settings = stage, playhead, settings
        self._listener: Listener | None = None
        self._queue: SoundQueue | None = None
        self._output: Speakers | None = None
        self._time, self._needs_loading = 0.0, False
        self._said: set[object] = set()
        stage.shown.connect(self._on_shown)
        stage.frame_changed.connect(self._load_once)
        playhead.moved.connect(self._on_moved)
        playhead.mode_changed.connect(self._set_queue)

    @property
    def track(self) -> Soundtrack | None:
        """None for a subject with no sound."""
        return self._listener and self._listener.track

    @property
    def is_audible(self) -> bool:
        return not (self.muted or self.no_device) and self.volume > 0

    def set_muted(self, muted: bool) -> None:
        """Unmuting looks for a device again."""
        self.muted, self.no_device = muted, ""
        self._settings.set("muted", muted)
        if muted:
            self._close_output()
        self._set_queue()
        self.changed.emit()
        self.lane_changed.emit()

    def set_volume(self, volume: int, remember: bool = True) -> None:
        self.volume = min(max(volume, 0), FULL_VOLUME)
        if remember:
            self._settings.set("volume", self.volume)
        self._set_queue()
        self.changed.emit()

    def close(self) -> None:
        self._listener = None
        self.loader.close()
        self._close_output()

    def _on_shown(self, before: ActorSpec | None) -> None:
        preview, choice = self._stage.preview, self._stage.actor
        if (before and before.who) != (choice and choice.who):
            self._said &= {_NO_DEVICE}
            if project := self._stage.project:
                project.library.sounds.forget_samples()
        listener = preview and Listener(preview, self._playhead.time)
        self._listener = None if listener is None or listener.track.is_silent else listener
        self._needs_loading = self._listener is not None
        self.is_loaded, self.longest = False, 0.0
        self.loader.cancel()
        if self._listener is None:
            self._close_output()
        elif self._queue:
            self._queue.clear()

    def _load_once(self) -> None:
        """Held back until the subject is on screen."""

        def done(longest: float) -> None:
            self.is_loaded, self.longest = True, longest
            self.lane_changed.emit()

        if self._needs_loading and (track := self.track):
            self._needs_loading = False
            self.loader.start(track.load, done)

    def _on_moved(self) -> None:
        playhead, listener = self._playhead, self._listener
        before, now, stride = self._time, playhead.time, playhead.stride
        self._time = now
        if listener is None:
            return
        start, end = playhead.loop_range
        is_straight = stride is not None and abs(before + stride - now) <= INSTANT
        is_played = is_straight or (playhead.looping and start <= before <= end)
        if stride is None or not is_played or not self.is_audible:
            listener.seek(now)
            if self._queue:
                self._queue.clear()
            return
        if self._queue:
            self._queue.follow(stride)
        # A playhead that is a rounding error short of a loop's end must leave that step to the seam.
        until = min(now, end - 2 * INSTANT) if playhead.looping else now
        if dues := listener.play_to(until) if is_straight else listener.play_around(start, end, now):
            self._start(dues)

    def _start(self, dues: list[Due]) -> None:
        for voice, _ in dues:
            if reason := why_silent(voice):
                fault = voice.heard.outline.fault if isinstance(voice.heard, Recording) else None
                self._say(fault.code if fault else voice.heard, tr("Not heard: {reason}", reason=reason))
        if (heard := [due for due in dues if due.voice.seconds]) and (queue := self._running_queue()):
            queue.start(heard)

    def _running_queue(self) -> "SoundQueue | None":
        if self.open_output is None or (self._output and self._output.is_running):
            return self._queue
        from ..audio.sound_queue import SoundQueue
        from ..audio.speakers import NoDevice

        self._close_output()
        queue = SoundQueue()
        try:
            self._output, self._queue = self.open_output(queue.pull), queue
        except NoDevice as error:
            self.no_device = tr(
                "No audio device was found, so sounds are shown but not heard ({why}).", why=error
            )
            self._say(_NO_DEVICE, self.no_device)
            self.changed.emit()
            self.lane_changed.emit()
        self._set_queue()
        return self._queue

    def _set_queue(self) -> None:
        if queue := self._queue:
            queue.speed, queue.is_held = self._playhead.speed, not self._playhead.playing
            queue.gain = (self.volume / FULL_VOLUME) ** 2  # nearer to how loudness is felt

    def _close_output(self) -> None:
        if self._output:
            self._output.close()
        self._output = self._queue = None

    def _say(self, kind: object, message: str) -> None:
        if kind not in self._said:
            self._said.add(kind)
            self.noticed.emit(message)
