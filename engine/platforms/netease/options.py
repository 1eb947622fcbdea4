"""The user's choices for an add-on, as a scenario keeps them."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Options(NamedTuple):
    """Calls are named by `Call.text`."""

    added: tuple[str, ...] = ()
    switched_off: tuple[str, ...] = ()
    switched_on: tuple[str, ...] = ()
    """Clean-up calls, which are off until the user says otherwise."""
    model: str = ""
    """A geometry for the player to wear."""

    @classmethod
    def read(cls, written: Mapping[str, Any]) -> "Options":
        """What has the wrong type is absent."""

        def texts(name: str) -> tuple[str, ...]:
            listed = written.get(name)
            return tuple(it for it in listed if isinstance(it, str)) if isinstance(listed, list) else ()

        model = written.get("model")
        return cls(
            texts("added"),
            texts("switched_off"),
            texts("switched_on"),
            model if isinstance(model, str) else "",
        )

    def written(self) -> dict[str, Any]:
        return {name: it if isinstance(it, str) else list(it) for name, it in self._asdict().items() if it}

    def switched(self, text: str, on: bool, usually_on: bool) -> "Options":
        off, forced = (tuple(it for it in own if it != text) for own in (self.switched_off, self.switched_on))
        if on != usually_on:
            off, forced = (off, (*forced, text)) if on else ((*off, text), forced)
        return self._replace(switched_off=off, switched_on=forced)
