"""Ogg Vorbis and WAV files, through miniaudio."""

import numpy as np

from ..diagnostics import File, UnreadableFile
from ..model.sound import CHANNELS, SAMPLE_RATE, Pcm

AUDIO_SUFFIXES = (".ogg", ".wav", ".mp3", ".flac", ".fsb")
"""Where several files share a name, the earliest wins. Only a Blockbench project would use MP3 or FLAC."""

_FRAMES_PER_READ = 16_384


class ClosedFormat(UnreadableFile):
    """The game plays it, and Bonescope cannot."""


def decode_audio(file: File, most_frames: int) -> tuple[Pcm, bool]:
    """Its start, and whether more follows. Raises `UnreadableFile`."""
    if file.suffix == ".fsb" or (content := file.read()).startswith(b"FSB"):
        raise ClosedFormat
    try:
        import miniaudio
    except ImportError as error:
        raise UnreadableFile(f"miniaudio cannot be loaded ({error})") from None

    # Streamed, since a small file can unpack to hours.
    pcm = bytearray()
    most_bytes = most_frames * CHANNELS * 2
    try:
        for piece in miniaudio.stream_memory(
            content, miniaudio.SampleFormat.SIGNED16, CHANNELS, SAMPLE_RATE, _FRAMES_PER_READ
        ):
            pcm += piece
            if len(pcm) > most_bytes:
                break
    except miniaudio.MiniaudioError:
        if not pcm:
            is_opus = b"OpusHead" in content[:64]
            reason = (
                "it holds Opus, not Vorbis" if is_opus else "it is not Ogg Vorbis or WAV, or it is damaged"
            )
            raise UnreadableFile(reason) from None
    if not pcm:
        raise UnreadableFile("it holds no samples")
    return np.frombuffer(pcm, np.int16).reshape(-1, CHANNELS)[:most_frames], len(pcm) > most_bytes
