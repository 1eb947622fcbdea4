"""Ogg Vorbis and WAV files, through miniaudio."""

import struct
import zlib

import numpy as np

from ..diagnostics import File, UnreadableFile
from ..language import tr
from ..model.sound import CHANNELS, SAMPLE_RATE, Pcm

AUDIO_SUFFIXES = (".ogg", ".wav", ".mp3", ".flac", ".fsb")
"""Where several files share a name, the earliest wins. Only a Blockbench project would use MP3 or FLAC."""

_FRAMES_PER_READ = 16_384

_OGG = b"OggS"
_PAGE_HEADER = struct.Struct("<6xq8x4sB")
"""The samples up to its end, its checksum, and how many segments it has."""
_CHECKSUM_AT = 22
_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


class ClosedFormat(UnreadableFile):
    """The game plays it, and Bonescope cannot."""


def decode_audio(file: File, most_frames: int) -> tuple[Pcm, bool]:
    """Its start, and whether more follows. Raises `UnreadableFile`."""
    if file.suffix == ".fsb" or (content := file.read()).startswith(b"FSB"):
        raise ClosedFormat
    if content.startswith(_OGG):
        if b"OpusHead" in content[:64]:
            raise UnreadableFile(tr("it holds Opus, not Vorbis"))
        content = _whole_pages(content)
    try:
        import miniaudio
    except ImportError as error:
        raise UnreadableFile(tr("miniaudio cannot be loaded ({reason})", reason=error)) from None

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
            raise UnreadableFile(tr("it is not Ogg Vorbis or WAV, or it is damaged")) from None
    if not pcm:
        raise UnreadableFile(tr("it holds no samples"))
    return np.frombuffer(pcm, np.int16).reshape(-1, CHANNELS)[:most_frames], len(pcm) > most_bytes


def _whole_pages(ogg: bytes) -> bytes:
    """The Vorbis decoder ignores checksums, and damage or a cut can crash it. Raises `UnreadableFile`."""
    start, has_samples = 0, False
    while ogg.startswith(_OGG, start) and (table := start + _PAGE_HEADER.size) <= len(ogg):
        samples, checksum, segments = _PAGE_HEADER.unpack_from(ogg, start)
        end = table + segments + sum(ogg[table : table + segments])
        if end > len(ogg):
            break
        page = ogg[start:end]
        if _checksum(page[:_CHECKSUM_AT] + bytes(4) + page[_CHECKSUM_AT + 4 :]) != checksum:
            raise UnreadableFile(tr("it is damaged"))
        start, has_samples = end, has_samples or samples > 0
    if not has_samples:
        raise UnreadableFile(tr("it is damaged, or cut off"))
    return ogg[:start]


def _checksum(page: bytes) -> bytes:
    """Ogg's CRC is zlib's with the bits mirrored, and without its inversions."""
    crc = zlib.crc32(page.translate(_MIRRORED), 0xFFFFFFFF) ^ 0xFFFFFFFF
    return crc.to_bytes(4, "big").translate(_MIRRORED)
