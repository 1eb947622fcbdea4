import contextlib
import random

import pytest
from art.voice_demo import FOLDER
from sounds import RATE, block

from bonescope.engine.diagnostics import File, UnreadableFile
from bonescope.engine.formats.audio import decode_audio

OGG = (FOLDER / "chirp.ogg").read_bytes()


def decoded(content):
    return decode_audio(File("sound.ogg", lambda: bytes(content)), RATE)[0]


def test_any_damaged_byte_of_an_ogg_is_refused_before_it_can_crash_the_decoder():
    for place in range(len(OGG)):
        damaged = bytearray(OGG)
        damaged[place] ^= 0xFF
        with pytest.raises(UnreadableFile):
            decoded(damaged)


def test_an_ogg_that_is_cut_off_is_refused_and_one_with_a_tag_after_it_plays():
    for length in range(0, len(OGG), 7):
        with pytest.raises(UnreadableFile):
            decoded(OGG[:length])
    assert len(decoded(OGG + b"TAG" + bytes(125))) == round(0.36 * RATE)


def test_a_damaged_wav_is_refused_or_kept_within_the_cap():
    dice = random.Random(1)
    for _ in range(200):
        damaged = bytearray(block(seconds=0.01))
        damaged[dice.randrange(44)] = dice.choice((0, 255, dice.randrange(256)))
        with contextlib.suppress(UnreadableFile):
            assert 0 < len(decoded(damaged)) <= RATE
