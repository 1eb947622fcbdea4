"""Importing Qt, before the rest of the window."""

import builtins
import importlib


def import_qt() -> None:
    """PySide then hooks every import, to read each module's source for a `__feature__` that we never use."""
    importlib.import_module("PySide6.QtCore")
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
