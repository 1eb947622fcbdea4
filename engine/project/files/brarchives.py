"""The game's own archives, each of which stands for one folder of a pack, and packs that are encrypted.

`__brarchive/models/entity.brarchive` holds the files that lie directly in `models/entity`. Nothing in it is
compressed: a header and a table of entries are followed by the contents.
"""

import re
import struct
import zlib
from collections.abc import Iterator
from functools import partial

from ...diagnostics import Code, File, Problems, Source, UnreadableFile
from ...diagnostics.source import decode
from ...language import tr
from .archives import BROKEN_ARCHIVE, LARGEST_ARCHIVE, MEMBER_OUTSIDE, too_large
from .disk import MOST_FILES, Member, Tree, current_disk
from .folders import MANIFEST_NAMES

ENCRYPTED_PACK = Code(
    "encrypted-pack",
    "error",
    "the pack is encrypted, so none of it is read",
    "open the files that it was made from",
)

_HEADER = struct.Struct("<QII")
"""The signature, the number of entries, and the version."""
_ENTRY = struct.Struct("<248pII")
"""The name after its length, the offset from the end of the table, and the size."""
_SIGNATURE, _VERSION = 0x267052A0B125277D, 1
_COMPILED = b"\x7fMCB"
_ENCRYPTED = b"\xfc\xb9\xcf\x9b"
"""The second word of an encrypted pack's `contents.json`."""
_ARCHIVE_PATH = re.compile(r"((?:.*/)?)__brarchive/(.+)\.brarchive", re.IGNORECASE)
_PACK_ROOT = "__root__"


class CompiledMember(Member):
    """This member is in the game's binary form, which cannot be read without the game's own schemas."""


def without_encrypted_packs(tree: Tree, problems: Problems) -> Tree:
    """Each is reported, and keeps only its manifest."""
    roots = []
    for path, file in tree.items():
        if path.endswith("contents.json") and file.name == "contents.json" and _is_encrypted(file):
            problems.report(ENCRYPTED_PACK, Source(file))
            roots.append(path.removesuffix(file.name))
    closed = tuple(roots)
    return {path: it for path, it in tree.items() if not path.startswith(closed) or it.name in MANIFEST_NAMES}


def with_brarchives_unpacked(tree: Tree, problems: Problems) -> Tree:
    """Members stand where the game finds them. A loose file hides the member of its name."""
    members, loose, size = Tree(), Tree(), 0
    for path, file in tree.items():
        if file.suffix != ".brarchive" or not (match := _ARCHIVE_PATH.fullmatch(path)):
            loose[path] = file
            continue
        folder = match[1] if match[2] == _PACK_ROOT else f"{match[1]}{match[2]}/"
        unpacked = current_disk().unpacked(file, problems, partial(_unpack, file))
        members |= {folder + name: member for name, member in unpacked.items()}
        # Members may share their bytes, so the size of an archive does not bound theirs.
        size += sum(it.size for it in unpacked.values() if isinstance(it, Member))
        if len(members) > MOST_FILES or size > LARGEST_ARCHIVE:
            raise too_large(file)
    return dict(sorted((members | loose).items())) if members else loose


def _is_encrypted(contents: File) -> bool:
    try:
        return contents.read()[4:8] == _ENCRYPTED
    except UnreadableFile:
        return False


def _unpack(archive: File, problems: Problems) -> Tree:
    tree = Tree()
    try:
        content = archive.read()
        checksum = zlib.crc32(content)
        for name, bytes_of in _entries(content):
            if re.search(r"^/|:|(^|/)\.\.?(/|$)", name):
                problems.report(MEMBER_OUTSIDE, Source(archive), name=name)
            elif bytes_of[: len(_COMPILED)] == _COMPILED:
                tree[name] = CompiledMember(f"{archive.path}/{name}", _refuse_compiled, 0, checksum)
            elif bytes_of:  # an empty entry only lists a file that stays loose, such as an image
                tree[name] = Member(f"{archive.path}/{name}", bytes_of.tobytes, len(bytes_of), checksum)
    except UnreadableFile as error:
        problems.report(BROKEN_ARCHIVE, Source(archive), reason=str(error))
    return tree


def _entries(content: bytes) -> Iterator[tuple[str, memoryview]]:
    """Raises `UnreadableFile` at the end, if some entry lies beyond the end of the file."""
    signature, count, version = _HEADER.unpack_from(content.ljust(_HEADER.size, b"\0"))
    if signature != _SIGNATURE:
        raise UnreadableFile(tr("it does not begin as a .brarchive does"))
    if version != _VERSION:
        raise UnreadableFile(tr("it is of version {version}, and only version 1 is known", version=version))
    start, view, lost = _HEADER.size + count * _ENTRY.size, memoryview(content), []
    if start > len(content):
        raise UnreadableFile(tr("it is cut off in its list of files"))
    for written, offset, size in _ENTRY.iter_unpack(view[_HEADER.size : start]):
        name = decode(written).replace("\\", "/")
        if start + offset + size > len(content):
            lost.append(name)
        else:
            yield name, view[start + offset : start + offset + size]
    if lost:
        raise UnreadableFile(tr("it is cut off, and {name} is the first file that is lost", name=lost[0]))


def _refuse_compiled() -> bytes:
    raise UnreadableFile(tr("it is compiled to the game's binary form"))
