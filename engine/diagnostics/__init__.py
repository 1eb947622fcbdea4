"""Files, places in them, and what is wrong there."""

from .diagnostic import Code, Diagnostic, Problems, Severity, Speller, nearest
from .source import File, Source, UnreadableFile

__all__ = [
    "Code",
    "Diagnostic",
    "File",
    "Problems",
    "Severity",
    "Source",
    "Speller",
    "UnreadableFile",
    "nearest",
]
