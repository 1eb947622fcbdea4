"""Packs with sounds whose samples are easy to recognise, and an audio device that a test pulls by hand."""

import io
import wave

import numpy as np
from packs import pack_files

RATE = 44_100
DEFINITIONS = "sounds/sound_definitions.json"


def wav(samples, rate=RATE):
    """A mono file's bytes."""
    with wave.open(content := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((np.asarray(samples) * 32768).astype("<i2").tobytes())
    return content.getvalue()


def block(level=0.25, seconds=0.1, rate=RATE):
    """One level throughout, so that a mix shows when it starts, how loud it is and how long."""
    return wav(np.full(round(seconds * rate), level), rate)


def keyed(*times, effect="tick", **fields):
    keys = {str(it): {"effect": effect} for it in times}
    return {"animation_length": 1, "loop": "hold_on_last_frame", "sound_effects": keys} | fields


def definitions(*sounds, **fields):
    return {"format_version": "1.14.0", "sound_definitions": {"mob.tick": {"sounds": list(sounds), **fields}}}


def sounding(clip=None, sounds=("sounds/tick",), files=None, **parts):
    """The files of a pack whose entity has the sound `tick`."""
    own = {DEFINITIONS: definitions(*sounds), "sounds/tick.wav": block()} | (files or {})
    entity = {"sound_effects": {"tick": "mob.tick"}} | parts.pop("entity", {})
    return pack_files(clips={"tap": clip or keyed(0.5)}, entity=entity, files=own, **parts)


def bursts(samples):
    """(start, seconds, level) of each stretch that is not silent."""
    left = samples[:, 0]
    edges = np.flatnonzero(np.diff(left != 0, prepend=False, append=False)).reshape(-1, 2)
    return [
        (round(a / RATE, 3), round((b - a) / RATE, 3), round(float(left[a:b].max()), 3))
        for a, b in edges.tolist()
    ]


class FakeDevice:
    def __init__(self, workspace):
        self.opened, self.is_running = 0, False
        self._playhead = workspace.playhead
        workspace.audio.open_output = self._open

    def _open(self, pull):
        self.opened, self.is_running, self._pull = self.opened + 1, True, pull
        return self

    def close(self):
        self.is_running = False

    def listen(self, seconds):
        frames = round(seconds * RATE)
        return self._pull(frames) if self.is_running else np.zeros((frames, 2), np.float32)

    def play(self, seconds, tick=1 / 60):
        """What is heard in so much real time. No event loop runs, so the real clock has no say."""
        heard = []
        self._playhead.set_playing(True)
        for _ in range(round(seconds / tick)):
            heard.append(self.listen(tick))
            self._playhead.advance(tick)
        self._playhead.set_playing(False)
        return np.concatenate(heard)
