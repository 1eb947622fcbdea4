"""Finding sounds through the stack of packs, and keeping a bounded amount of them decoded."""

import posixpath
import threading
from functools import cached_property, partial

import numpy as np

from ..diagnostics import Code, Diagnostic, File, Problems, Source, UnreadableFile, nearest
from ..diagnostics.source import name_in
from ..formats import Reading
from ..formats.audio import AUDIO_SUFFIXES, ClosedFormat, decode_audio
from ..formats.bedrock.sound_definitions import (
    SOUND_DEFINITIONS,
    list_sounds,
    name_of,
    read_sound_definition,
)
from ..formats.node import Node
from ..formats.tolerant_json import value_at
from ..model.action import Sound
from ..model.sound import CHANNELS, SAMPLE_RATE, Decoded, Recording, SoundDefinition, Variant
from ..molang.rules import NEWEST
from .files.neighbours import Nearby
from .packs.pack import path_key
from .packs.stack import Stack

LARGEST_SOUND = 32 * 2**20
LARGEST_CACHE = 128 * 2**20
"""Bytes, decoded: of one sound, and of all that are kept."""

MISSING_SOUND_FILE = Code(
    "missing-sound-file",
    "warning",
    "there is no file for the sound {path}, so it is skipped",
    "add it as .ogg or .wav",
    cause=("file",),
)
BROKEN_SOUND = Code("broken-sound", "warning", "the sound {path} cannot be decoded: {reason}")
FSB_SOUND = Code(
    "fsb-sound",
    "note",
    "the sound {path} is an FMOD bank (.fsb), which only the game can decode",
    "put an .ogg of that name in a pack to hear it",
    cause=("file",),
)
LONG_SOUND = Code("long-sound", "note", "only the first {seconds} seconds of the sound {path} are played")

_BYTES_PER_FRAME = CHANNELS * 2
_NOTHING = np.empty((0, CHANNELS), np.int16)


class SoundBank:
    """The bank finds and decodes sounds, and reads nothing until one is asked for."""

    def __init__(self, stack: Stack, problems: Problems) -> None:
        self._stack, self._problems = stack, problems
        self._built: dict[str | Sound, SoundDefinition | None] = {}
        self._cache: dict[File, Decoded] = {}
        """The least recently used first."""
        self._lock = threading.Lock()

    @property
    def names(self) -> dict[str, str]:
        """Every defined sound, by its lower case."""
        return {key: name_of(source) for key, source in self.listed.items()}

    @property
    def decoded_bytes(self) -> int:
        return sum(decoded.pcm.nbytes for decoded in self._cache.values())

    def forget_samples(self) -> None:
        """They take far more memory than their files, and another subject has other sounds."""
        with self._lock:
            self._cache.clear()

    def named(self, name: str) -> SoundDefinition | None:
        """The highest pack that defines it wins, and then the highest that has each of its files."""
        if (key := name.lower()) not in self._built:
            source = self.listed.get(key)
            node = source and Node(value_at(source), source, self._reading_of(source.file))
            self._built.setdefault(key, node and read_sound_definition(node, self._in_packs))
        return self._built[key]

    def beside(self, sound: Sound) -> SoundDefinition | None:
        """For a key that no entity explains: its own file, its name as a definition, or a file so named."""
        if sound not in self._built:
            self._built.setdefault(sound, self._find_beside(sound))
        return self._built[sound]

    def _find_beside(self, sound: Sound) -> SoundDefinition | None:
        origin, written = sound.source.file, sound.file or ""
        file = self._nearby.find(origin, written) if written.lower().endswith(AUDIO_SUFFIXES) else None
        if file is None and (defined := self.named(sound.effect)):
            return defined
        stem = sound.effect.rpartition(":")[2]
        alike = (self._nearby.ending_in(origin, stem + suffix) for suffix in AUDIO_SUFFIXES)
        if file := file or next(filter(None, alike), None):
            recording = self._recording(file.name, file, sound.source)
        elif written:
            recording = self._absent(name_in(written), sound.source.child("file"), None, is_sure=True)
        else:
            return None
        return SoundDefinition(sound.effect, (Variant(recording),))

    @cached_property
    def listed(self) -> dict[str, Source]:
        """Where the winning definition of each sound is, by its name in lower case."""
        listed: dict[str, Source] = {}
        for file in filter(None, (pack.files.get(SOUND_DEFINITIONS) for pack in reversed(self._stack.all))):
            listed |= list_sounds(Node.load(file, self._reading_of(file), keeps=False))
        return listed

    def _reading_of(self, file: File) -> Reading:
        is_own = any(pack.files.get(SOUND_DEFINITIONS) is file for pack in self._stack.own)
        return Reading(NEWEST, self._problems if is_own else Problems())

    @cached_property
    def files(self) -> dict[str, File]:
        """By path without its ending, in lower case."""
        files: dict[str, File] = {}
        for pack in self._stack.all:
            audio = [pair for pair in pack.files.items() if pair[0].lower().endswith(AUDIO_SUFFIXES)]
            for name, file in sorted(audio, key=lambda pair: AUDIO_SUFFIXES.index(pair[1].suffix)):
                files.setdefault(path_key(name, AUDIO_SUFFIXES), file)
        return files

    @cached_property
    def _folders(self) -> dict[str, list[str]]:
        folders: dict[str, list[str]] = {}
        for key in self.files:
            folders.setdefault(posixpath.dirname(key), []).append(key)
        return folders

    @cached_property
    def _nearby(self) -> Nearby:
        return Nearby(lambda: {it.path: it for pack in self._stack.own for it in pack.files.values()})

    def _in_packs(self, path: str, source: Source) -> Recording:
        if file := self.files.get(key := path_key(path, AUDIO_SUFFIXES)):
            return self._recording(path, file, source)
        # A folder of which nothing is here is probably the game's own.
        others = self._folders.get(posixpath.dirname(key), ())
        return self._absent(path, source, nearest(key, others), is_sure=bool(others))

    def _absent(self, path: str, source: Source, meant: str | None, is_sure: bool) -> Recording:
        fault = MISSING_SOUND_FILE.at(source, meant, path=path)
        return Recording(
            path, lambda: self._reported(Decoded(_NOTHING, fault)), lambda: fault if is_sure else None
        )

    def _recording(self, path: str, file: File, source: Source) -> Recording:
        def probe() -> Diagnostic | None:
            pcm, fault = _decode(path, file, source, 1)
            return None if len(pcm) else fault

        return Recording(path, partial(self._decoded, path, file, source), probe)

    def _decoded(self, path: str, file: File, source: Source) -> Decoded:
        with self._lock:
            if known := self._cache.pop(file, None):
                self._cache[file] = known
                return known
        decoded = self._reported(_decode(path, file, source, LARGEST_SOUND // _BYTES_PER_FRAME))
        with self._lock:
            self._cache[file] = decoded
            while self.decoded_bytes > LARGEST_CACHE:
                del self._cache[next(iter(self._cache))]
        return decoded

    def _reported(self, decoded: Decoded) -> Decoded:
        self._problems.extend(filter(None, [decoded.fault]))
        return decoded


def _decode(path: str, file: File, source: Source, most_frames: int) -> Decoded:
    try:
        pcm, is_cut = decode_audio(file, most_frames)
    except ClosedFormat:
        return Decoded(_NOTHING, FSB_SOUND.at(source, path=path))
    except UnreadableFile as error:
        with_ending = posixpath.join(posixpath.dirname(path), file.name)
        return Decoded(_NOTHING, BROKEN_SOUND.at(source, path=with_ending, reason=error))
    seconds = most_frames // SAMPLE_RATE
    return Decoded(pcm, LONG_SOUND.at(source, path=path, seconds=seconds) if is_cut else None)
