"""Which platform the subject plays on, and that platform's own page.

A page is a module or package here with the platform's name, which holds its widget as `Page`.
"""

from .panel import Panel

__all__ = ["Panel"]
