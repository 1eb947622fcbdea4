"""File names for things that packs have named."""

import re
import unicodedata

_LONGEST = 80
_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


class FileNames:
    """Each is safe on every system, and differs from all that were given before, even if case is ignored."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def new(self, *parts: str) -> str:
        """With no ending."""
        composed = unicodedata.normalize("NFKC", "-".join(parts))  # macOS takes both forms for one name
        wanted = re.sub(r"[^\w.-]+", "_", composed).encode()[:_LONGEST].decode(errors="ignore")
        wanted = wanted.strip(".-") or "unnamed"
        name = wanted = f"_{wanted}" if _RESERVED_ON_WINDOWS.fullmatch(wanted) else wanted
        number = 1
        while name.casefold() in self._taken:
            number += 1
            name = f"{wanted}-{number}"
        self._taken.add(name.casefold())
        return name
