"""Bonescope's public Python interface: open packs, run what is in them, read the frames."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .molang import MolangError, evaluate
    from .project import OpenError, SubjectError, open_project

__all__ = ["MolangError", "OpenError", "SubjectError", "evaluate", "open_project"]

_MOLANG_NAMES = ("MolangError", "evaluate")


def __getattr__(name: str) -> Any:
    # Late, so that evaluating one expression does not pay for numpy.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = ".molang" if name in _MOLANG_NAMES else ".project"
    return getattr(importlib.import_module(home, __name__), name)
