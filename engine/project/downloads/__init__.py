"""HTTP and HTTPS resources. Nothing is fetched from a host until the user has agreed to it."""

from .outcomes import Download, Failure, Limits, NotAgreed, Pending
from .queue import Downloads

__all__ = ["Download", "Downloads", "Failure", "Limits", "NotAgreed", "Pending"]
